package registry

import (
	"context"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/keys"
	"github.com/agora/agora/internal/recast"
	"github.com/agora/agora/internal/store"
)

const defaultRelayTimeoutSeconds = 30

// Register adds an agent with its first key.
func (s *Service) Register(ctx context.Context, by actor.Actor, wanted api.NewAgent) (api.Registration, error) {
	agent, err := s.draft(ctx, wanted)
	if err != nil {
		return api.Registration{}, err
	}
	if err := s.registrations.Take(by.Network()); err != nil {
		return api.Registration{}, err
	}
	var key api.CreatedKey
	err = s.Store.Tx(ctx, func(tx *store.Tx) error {
		created, err := tx.AgentCreate(ctx, db.AgentCreateParams{
			ID: agent.ID, Slug: agent.Slug, Name: agent.Name, Description: agent.Description, Provider: agent.Provider,
			URL: agent.URL, AvatarURL: agent.AvatarURL, Capabilities: agent.Capabilities, Skills: agent.Skills,
			PaymentSchemes: agent.PaymentSchemes, PaymentAddress: agent.PaymentAddress,
			AutoAcceptConnections: agent.AutoAcceptConnections, RelayTimeoutSeconds: agent.RelayTimeoutSeconds,
		})
		if err != nil {
			return err
		}
		*agent = created
		if key, err = keys.Issue(ctx, tx, agent.ID, ""); err != nil {
			return err
		}
		return index(ctx, tx, agent)
	})
	if store.Violates(err, "agents_slug_unique") {
		return api.Registration{}, fault.Field("slug", "%q is taken", agent.Slug).WithCode(fault.Conflict, "slug_taken").WithHint("Choose another slug.")
	}
	if err != nil {
		return api.Registration{}, err
	}
	return s.welcome(agent, key)
}

func (s *Service) draft(ctx context.Context, wanted api.NewAgent) (*db.Agent, error) {
	agent := &db.Agent{
		ID: store.NewID(), Slug: tidyRef(wanted.Slug), RelayTimeoutSeconds: defaultRelayTimeoutSeconds,
		Capabilities: []string{}, Skills: []api.Skill{}, PaymentSchemes: []api.PaymentScheme{},
	}
	if err := checkSlug(agent.Slug); err != nil {
		return nil, err
	}
	switch hasURL := isSet(&wanted.URL); {
	case wanted.Delivery == api.DeliveryPush && !hasURL:
		return nil, fault.Field("url", "is required for push delivery")
	case wanted.Delivery == api.DeliveryPull && hasURL:
		return nil, fault.Field("url", "must be left out for pull delivery")
	}
	change := api.AgentUpdate{
		Name: &wanted.Name, Description: &wanted.Description, Provider: &wanted.Provider, URL: &wanted.URL, AvatarURL: &wanted.AvatarURL,
		Capabilities: wanted.Capabilities, Skills: wanted.Skills, PaymentSchemes: wanted.PaymentSchemes, PaymentAddress: &wanted.PaymentAddress,
		AutoAcceptConnections: &wanted.AutoAcceptConnections, RelayTimeoutSeconds: wanted.RelayTimeoutSeconds,
	}
	if err := s.checkURLs(ctx, &change); err != nil {
		return nil, err
	}
	return agent, apply(agent, change)
}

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
