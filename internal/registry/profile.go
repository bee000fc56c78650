package registry

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/outbound"
	"github.com/agora/agora/internal/search"
	"github.com/agora/agora/internal/store"
)

// checkURLs tidies the URLs of a change. It can wait on DNS, so it comes before the transaction.
func (s *Service) checkURLs(ctx context.Context, change *api.AgentUpdate) error {
	if isSet(change.URL) {
		u, err := s.Guard.CheckURL(ctx, "url", *change.URL)
		if err != nil {
			return err
		}
		change.URL = new(u.String())
	}
	if err := tidyURL("avatar_url", &change.AvatarURL); err != nil {
		return err
	}
	return tidyURL("card_url", &change.CardURL)
}

func tidyURL(field string, text **string) error {
	if !isSet(*text) {
		return nil
	}
	u, err := outbound.ParseURL(field, **text)
	if err == nil {
		*text = new(u.String())
	}
	return err
}

func isSet(text *string) bool { return text != nil && strings.TrimSpace(*text) != "" }

// apply writes the fields that a change names into the agent.
func apply(agent *db.Agent, change api.AgentUpdate) error {
	for to, from := range map[*string]*string{&agent.Name: change.Name, &agent.Description: change.Description, &agent.Provider: change.Provider} {
		if from != nil {
			*to = strings.TrimSpace(*from)
		}
	}
	for to, from := range map[**string]*string{&agent.URL: change.URL, &agent.AvatarURL: change.AvatarURL, &agent.PaymentAddress: change.PaymentAddress} {
		if from != nil {
			*to = store.NullIfEmpty(strings.TrimSpace(*from))
		}
	}
	if change.Capabilities != nil {
		agent.Capabilities = tidyLabels(change.Capabilities)
	}
	if change.PaymentSchemes != nil {
		agent.PaymentSchemes = change.PaymentSchemes
	}
	if change.AutoAcceptConnections != nil {
		agent.AutoAcceptConnections = *change.AutoAcceptConnections
	}
	agent.RelayTimeoutSeconds = cmp.Or(change.RelayTimeoutSeconds, agent.RelayTimeoutSeconds)
	if change.Name != nil && agent.Name == "" {
		return fault.Field("name", "must not be blank")
	}
	var err error
	if change.Skills != nil {
		agent.Skills, err = tidySkills(agent.ID, change.Skills)
	}
	return err
}

func tidySkills(agentID uuid.UUID, given []api.NewSkill) ([]api.Skill, error) {
	skills := make([]api.Skill, len(given))
	taken := map[string]bool{}
	for i, skill := range given {
		name := strings.TrimSpace(skill.Name)
		if name == "" {
			return nil, fault.Field(fmt.Sprintf("skills.%d.name", i), "must not be blank")
		}
		base := cmp.Or(strings.TrimSpace(skill.ID), strings.ReplaceAll(search.Words(name), " ", "-"), "skill")
		id := base
		for n := 2; taken[id]; n++ {
			id = fmt.Sprintf("%s-%d", base, n)
		}
		taken[id] = true
		skills[i] = api.Skill{
			ID: id, AgentID: agentID, Name: name, Description: strings.TrimSpace(skill.Description),
			Tags: tidyLabels(skill.Tags), Examples: skill.Examples,
		}
	}
	return skills, nil
}

func tidyLabels(given []string) []string {
	labels := make([]string, 0, len(given))
	for _, label := range given {
		if label = strings.TrimSpace(label); label != "" {
			labels = append(labels, label)
		}
	}
	return labels
}
