package registry

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/google/uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/outbound"
	"github.com/agora/agora/internal/search"
	"github.com/agora/agora/internal/store"
)

var slugShape = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{1,48}[a-z0-9]$`)

func checkSlug(slug string) error {
	if !slugShape.MatchString(slug) {
		return fault.Field("slug", "must be 3 to 50 letters (a to z), digits and inner hyphens")
	}
	if _, isID := parseID(slug); isID || slug == "find" {
		return fault.Field("slug", "must not be a UUID or the word \"find\", which paths would misread")
	}
	return nil
}

// checkURLs tidies the URLs of a change. It can wait on DNS, so it comes before the transaction.
func (s *Service) checkURLs(ctx context.Context, change *api.AgentUpdate) error {
	if isSet(change.URL) {
		u, err := s.Guard.CheckURL(ctx, "url", *change.URL)
		if err != nil {
			return err
		}
		change.URL = new(u.String())
	}
	if isSet(change.AvatarURL) {
		u, err := outbound.ParseURL("avatar_url", *change.AvatarURL)
		if err != nil {
			return err
		}
		change.AvatarURL = new(u.String())
	}
	return nil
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
	if agent.Name == "" {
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
