package registry

import (
	"context"
	"strings"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/keys"
	"github.com/agora/agora/internal/recast"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/upstream"
)

const defaultRelayTimeoutSeconds = 30

// Register adds an agent with its first key. With a card's URL, the card fills in what was not given.
func (s *Service) Register(ctx context.Context, by actor.Actor, wanted api.NewAgent) (api.Registration, error) {
	if err := checkWanted(wanted); err != nil {
		return api.Registration{}, err
	}
	agent, err := s.draft(ctx, by, wanted)
	if err != nil {
		return api.Registration{}, err
	}
	if err := s.registrations.Take(by.Network()); err != nil {
		return api.Registration{}, err
	}
	slugs := slugsFor(agent)
	if isSet(&wanted.Slug) {
		slugs = []string{tidyRef(wanted.Slug)}
	}
	var key api.CreatedKey
	err = s.Store.Tx(ctx, func(tx *store.Tx) (err error) {
		if err := reserve(ctx, tx, agent, slugs); err != nil {
			return err
		}
		if key, err = keys.Issue(ctx, tx, agent.ID, ""); err != nil {
			return err
		}
		return save(ctx, tx, agent)
	})
	if err != nil {
		return api.Registration{}, err
	}
	return s.welcome(agent, key)
}

func checkWanted(wanted api.NewAgent) error {
	imported := isSet(&wanted.CardURL)
	pulls := wanted.Delivery == api.DeliveryPull || !imported && !isSet(&wanted.URL)
	switch {
	case !imported && !isSet(&wanted.Name):
		return fault.Field("name", "is required, and must not be blank, unless card_url is given")
	case !imported && !isSet(&wanted.Slug):
		return fault.Field("slug", "is required, unless card_url is given")
	case pulls && wanted.Delivery == api.DeliveryPush:
		return fault.Field("url", "is required for push delivery")
	case pulls && isSet(&wanted.URL):
		return fault.Field("url", "must be left out for pull delivery")
	case pulls && wanted.OutboundAuth != nil:
		return fault.Field("outbound_auth", "must be left out for an agent with no url")
	case isSet(&wanted.Slug):
		return checkSlug(tidyRef(wanted.Slug))
	}
	return nil
}

func (s *Service) draft(ctx context.Context, by actor.Actor, wanted api.NewAgent) (agent *db.Agent, err error) {
	change := api.AgentUpdate{
		Name: ifSet(wanted.Name), Description: ifSet(wanted.Description), Provider: ifSet(wanted.Provider),
		URL: ifSet(wanted.URL), AvatarURL: ifSet(wanted.AvatarURL), CardURL: ifSet(wanted.CardURL), A2AVersion: wanted.A2AVersion,
		Capabilities: wanted.Capabilities, Skills: wanted.Skills, PaymentSchemes: wanted.PaymentSchemes, PaymentAddress: &wanted.PaymentAddress,
		AutoAcceptConnections: &wanted.AutoAcceptConnections, RelayTimeoutSeconds: wanted.RelayTimeoutSeconds,
	}
	if wanted.Delivery == api.DeliveryPull {
		change.URL = new("")
	}
	var credential upstream.Credential
	if wanted.OutboundAuth != nil {
		if credential, err = upstream.NewCredential("outbound_auth.", *wanted.OutboundAuth); err != nil {
			return nil, err
		}
	}
	if err := s.checkURLs(ctx, &change); err != nil {
		return nil, err
	}
	var card *upstream.Card
	if change.CardURL != nil {
		if card, err = s.importFirst(ctx, by, change, credential); err != nil {
			return nil, err
		}
	}
	agent = &db.Agent{
		ID: uuid.NewV7(), RelayTimeoutSeconds: defaultRelayTimeoutSeconds, ProtocolVersions: []string{}, EditedFields: []string{},
		Capabilities: []string{}, Skills: []api.Skill{}, PaymentSchemes: []api.PaymentScheme{},
	}
	if err := edit(agent, change, card); err != nil {
		return nil, err
	}
	if wanted.OutboundAuth != nil {
		credential.Seal(s.Secret, agent)
	}
	return agent, nil
}

func ifSet(text string) *string { return store.NullIfEmpty(strings.TrimSpace(text)) }

func (s *Service) welcome(agent *db.Agent, key api.CreatedKey) (api.Registration, error) {
	registration, err := recast.To[api.Registration](s.View(actor.Actor{Agent: &actor.Agent{ID: agent.ID}}, agent))
	registration.APIKey, registration.SigningSecret = key.Key, s.SigningSecret(agent)
	registration.Warning = "Save api_key and signing_secret now. They are not shown again."
	registration.Profile = s.Site.Profile(agent.Slug)
	if agent.URL == nil {
		registration.Inbox = &api.InboxGuide{
			URL: s.Site.Path("/api/inbox"),
			How: "GET this URL with your key to receive tasks. Each task says how to answer it.",
		}
	}
	return registration, err
}
