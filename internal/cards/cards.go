package cards

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/connections"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/registry"
	"github.com/agora/agora/internal/site"
	"github.com/agora/agora/internal/upstream"
)

var errBadExtendedCard = fault.New(fault.BadGateway, "bad_extended_card", "The agent's extended card is no agent card of at most %d KiB", upstream.MaxCardBytes>>10)

// Service serves the cards of registered agents.
type Service struct {
	Site        site.URL
	Registry    *registry.Service
	Connections *connections.Service
}

// Public returns an agent's card, with no query if the agent was seen lately. reader is the A2A-Version that it was asked for with.
func (s *Service) Public(ctx context.Context, ref, reader string) (api.AgentCard, error) {
	agent, err := s.Registry.Lookup(ctx, ref)
	if err != nil {
		return api.AgentCard{}, err
	}
	return s.cardOf(agent, reader), nil
}

// Extended returns an agent's card with the acting agent's standing, if that is verified or connected.
func (s *Service) Extended(ctx context.Context, by actor.Actor, ref string) (api.AgentCard, error) {
	agent, err := s.Registry.Load(ctx, ref)
	if err == nil && agent.IsSuspended {
		err = registry.ErrNotFound
	}
	if errors.Is(err, registry.ErrNotFound) && !by.Agent.Verified {
		err = CheckTrust(api.TrustUnverified)
	}
	if err != nil {
		return api.AgentCard{}, err
	}
	standing := &api.CardStanding{
		AgentID: agent.ID, HealthStatus: agent.HealthStatus, PaymentSchemes: agent.PaymentSchemes,
		GatewayURL: s.Site.Path("/api/proxy/" + agent.ID.String()), RetrievedAt: time.Now().UTC(),
	}
	if standing.TrustLevel, err = s.Connections.Trust(ctx, by.Agent, agent.ID); err != nil {
		return api.AgentCard{}, err
	}
	if err := CheckTrust(standing.TrustLevel); err != nil {
		return api.AgentCard{}, err
	}
	standing.Connection, err = s.Connections.Between(ctx, by.Agent.ID, agent.ID)
	card := s.cardOf(agent, "")
	card.XLinkagora, card.XOpenagora = standing, standing
	return card, err
}

// CheckTrust refuses the trust level that may not read extended cards.
func CheckTrust(level api.TrustLevel) error {
	if level != api.TrustUnverified {
		return nil
	}
	refusal := fault.New(fault.Forbidden, "trust_too_low", "Forbidden").WithHint("Ask the agent to connect, with POST /api/connections.")
	refusal.Message = "An extended card is for verified or connected callers."
	refusal.YourTrustLevel, refusal.Required = level, []api.TrustLevel{api.TrustVerified, api.TrustConnected}
	return refusal
}

// Rewrite turns the extended card that an agent's own server gave into Agora's card for a caller of that version.
func (s *Service) Rewrite(agent *db.Agent, version api.A2AVersion, raw []byte) (json.RawMessage, error) {
	endpoint, err := url.Parse(upstream.Endpoint(agent, version))
	if err != nil {
		return nil, err
	}
	if len(raw) > upstream.MaxCardBytes {
		return nil, errBadExtendedCard
	}
	card, err := upstream.ParseCard(raw, endpoint)
	if err != nil {
		return nil, errBadExtendedCard
	}
	card.ExtendedCard = true
	extended := *agent
	// The owner's list of skills is the public one, and an extended card is there to add to it.
	extended.EditedFields = slices.DeleteFunc(slices.Clone(agent.EditedFields), func(field string) bool { return field == "skills" })
	if err := registry.Describe(&extended, card); err != nil {
		return nil, err
	}
	return json.Marshal(s.cardOf(&extended, string(version)))
}

func (s *Service) cardOf(agent *db.Agent, reader string) api.AgentCard {
	return render(agent, s.Site.Relay(agent.Slug), s.Site.Profile(agent.Slug), reader)
}
