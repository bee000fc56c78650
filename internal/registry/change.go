package registry

import (
	"context"
	"reflect"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/upstream"
)

// Update changes the profile of an agent that the actor controls.
func (s *Service) Update(ctx context.Context, by actor.Actor, ref string, change api.AgentUpdate) (api.Agent, error) {
	known, err := s.toChange(ctx, by, ref)
	if err != nil {
		return api.Agent{}, err
	}
	if reflect.ValueOf(change).IsZero() {
		return api.Agent{}, fault.Field("body", "names no field that can be changed")
	}
	if err := s.checkURLs(ctx, &change); err != nil {
		return api.Agent{}, err
	}
	var card *upstream.Card
	if isSet(change.CardURL) && !reflect.DeepEqual(change.CardURL, known.CardURL) {
		if card, err = s.importFor(ctx, by, known, *change.CardURL, change.URL != nil); err != nil {
			return api.Agent{}, err
		}
	}
	agent, err := s.change(ctx, known.ID, func(agent *db.Agent) error { return edit(agent, change, card) })
	return s.View(by, agent), err
}

// change locks an agent's row, lets do alter it, and saves it.
func (s *Service) change(ctx context.Context, id uuid.UUID, do func(agent *db.Agent) error) (*db.Agent, error) {
	var agent db.Agent
	err := s.Store.Tx(ctx, func(tx *store.Tx) (err error) {
		if agent, err = tx.AgentLock(ctx, id); err != nil {
			return store.OrMissing(err, ErrNotFound)
		}
		if err := do(&agent); err != nil {
			return err
		}
		Announce(tx, &agent)
		return save(ctx, tx, &agent)
	})
	return &agent, err
}

func save(ctx context.Context, tx *store.Tx, agent *db.Agent) error {
	saved, err := tx.AgentUpdate(ctx, db.AgentUpdateParams{
		ID: agent.ID, Name: agent.Name, Description: agent.Description, Provider: agent.Provider,
		AvatarURL: agent.AvatarURL, Capabilities: agent.Capabilities, Skills: agent.Skills,
		PaymentSchemes: agent.PaymentSchemes, PaymentAddress: agent.PaymentAddress,
		AutoAcceptConnections: agent.AutoAcceptConnections, RelayTimeoutSeconds: agent.RelayTimeoutSeconds,
		URL: agent.URL, URLV03: agent.URLV03, Tenant: agent.Tenant, TenantV03: agent.TenantV03,
		ProtocolVersions: agent.ProtocolVersions, VersionsProbedAt: agent.VersionsProbedAt,
		CardURL: agent.CardURL, CardEtag: agent.CardEtag, CardDigest: agent.CardDigest, CardError: agent.CardError,
		CardDetails: agent.CardDetails, EditedFields: agent.EditedFields,
		OutboundHeader: agent.OutboundHeader, OutboundOrigin: agent.OutboundOrigin, OutboundSecret: agent.OutboundSecret,
	})
	if err != nil {
		return err
	}
	*agent = saved
	return index(ctx, tx, agent)
}

// Delete removes an agent that the actor controls, with its keys, connections and votes.
func (s *Service) Delete(ctx context.Context, by actor.Actor, ref string) error {
	agent, err := s.Controlled(ctx, by, ref)
	if err != nil {
		return err
	}
	return s.Store.Tx(ctx, func(tx *store.Tx) error {
		Announce(tx, agent)
		return tx.AgentDelete(ctx, agent.ID)
	})
}

// RotateSigningSecret replaces the signing secret of an agent that the actor controls.
func (s *Service) RotateSigningSecret(ctx context.Context, by actor.Actor, ref string) (api.SigningSecret, error) {
	known, err := s.toChange(ctx, by, ref)
	if err != nil {
		return api.SigningSecret{}, err
	}
	agent := *known
	err = s.Store.Tx(ctx, func(tx *store.Tx) (err error) {
		Announce(tx, &agent)
		agent.SigningSecretVersion, err = tx.AgentRotateSigningSecret(ctx, agent.ID)
		return store.OrMissing(err, ErrNotFound)
	})
	return api.SigningSecret{SigningSecret: s.SigningSecret(&agent)}, err
}

// Upvote counts the acting agent's vote for another, once.
func (s *Service) Upvote(ctx context.Context, by actor.Actor, ref string) (api.UpvoteCount, error) {
	agent, err := s.Lookup(ctx, ref)
	if err != nil {
		return api.UpvoteCount{}, err
	}
	if agent.ID == by.Agent.ID {
		return api.UpvoteCount{}, fault.Field("id", "an agent cannot upvote itself")
	}
	if err := s.Store.AgentUpvote(ctx, agent.ID, by.Agent.ID); err != nil {
		return api.UpvoteCount{}, err
	}
	agent, err = s.Load(ctx, agent.ID.String())
	return api.UpvoteCount{UpvoteCount: agent.UpvoteCount}, err
}

// Standing is an operator's verdict on an agent. A nil field stays as it is.
type Standing struct {
	Verified, Suspended *bool
}

// SetStanding verifies or suspends an agent, or undoes either. Only an operator may.
func (s *Service) SetStanding(ctx context.Context, by actor.Actor, ref string, standing Standing) (api.Agent, error) {
	if !by.IsOperator() {
		return api.Agent{}, actor.ErrNotOperator
	}
	agent, err := s.Load(ctx, ref)
	if err != nil {
		return api.Agent{}, err
	}
	err = s.Store.Tx(ctx, func(tx *store.Tx) error {
		Announce(tx, agent)
		changed, err := tx.AgentSetStanding(ctx, db.AgentSetStandingParams{ID: agent.ID, Verified: standing.Verified, Suspended: standing.Suspended})
		if err == nil {
			*agent = changed
		}
		return store.OrMissing(err, ErrNotFound)
	})
	return s.View(by, agent), err
}
