package registry

import (
	"bytes"
	"context"
	"errors"
	"reflect"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/outbound"
	"github.com/agora/agora/internal/upstream"
)

var (
	errNotImported = fault.New(fault.Conflict, "no_card_url", "This agent has no card to refresh").
			WithHint("Set card_url with PUT /api/agents/{id}.")
	errCardReplaced = fault.New(fault.Conflict, "card_url_changed", "The agent's card_url changed during the refresh").WithHint("Try again.")
)

// Refresh imports the card of an agent that the actor controls again. If that fails, the last good copy stays.
func (s *Service) Refresh(ctx context.Context, by actor.Actor, ref string, how api.CardRefresh) (api.Agent, error) {
	known, err := s.Controlled(ctx, by, ref)
	if err != nil {
		return api.Agent{}, err
	}
	if known.CardURL == nil {
		return api.Agent{}, errNotImported
	}
	card, err := s.importFor(ctx, by, known, *known.CardURL, isEdited(known, urlField) && !how.DiscardEdits)
	if err != nil {
		return api.Agent{}, err
	}
	agent, err := s.refollow(ctx, known, card, how.DiscardEdits)
	return s.View(by, agent), err
}

// Recheck is a health check's refresh. It writes only what is new, and notes an unusable card for the owner.
// It returns the agent as it now is.
func (s *Service) Recheck(ctx context.Context, known *db.Agent, credential upstream.Credential) (*db.Agent, error) {
	card, err := s.fetch(ctx, *known.CardURL, known.CardEtag, credential, isEdited(known, urlField))
	var reason string
	switch {
	case ctx.Err() != nil:
		return known, ctx.Err()
	case err != nil:
		reason = fault.From(err).Reason
	case card != nil && !bytes.Equal(card.Digest, known.CardDigest):
		agent, err := s.refollow(ctx, known, card, false)
		if errors.Is(err, errCardReplaced) || errors.Is(err, ErrNotFound) {
			return known, nil
		}
		return agent, err
	}
	if reason == known.CardError {
		return known, nil
	}
	return known, s.Store.AgentNoteCardError(ctx, db.AgentNoteCardErrorParams{ID: known.ID, CardURL: *known.CardURL, CardError: reason})
}

func (s *Service) refollow(ctx context.Context, known *db.Agent, card *upstream.Card, discardEdits bool) (*db.Agent, error) {
	return s.change(ctx, known.ID, func(agent *db.Agent) error {
		if !reflect.DeepEqual(agent.CardURL, known.CardURL) {
			return errCardReplaced
		}
		if discardEdits {
			agent.EditedFields = []string{}
		}
		return follow(agent, card)
	})
}

// importFirst fetches a new agent's card. The credential is for the endpoint, and the card can be kept
// elsewhere, so its server is shown the credential only if it asks and is not known to be another.
func (s *Service) importFirst(ctx context.Context, by actor.Actor, wanted api.AgentUpdate, credential upstream.Credential) (*upstream.Card, error) {
	if err := s.imports.Take(by.Network()); err != nil {
		return nil, err
	}
	at, ownURL := *wanted.CardURL, wanted.URL != nil
	card, err := s.fetch(ctx, at, "", upstream.Credential{}, ownURL)
	if !errors.Is(err, upstream.ErrNeedsCredential) || credential.Header == "" {
		return card, err
	}
	if credential.Origin = upstream.Origin(at); ownURL {
		credential.Origin = upstream.Origin(*wanted.URL)
	}
	return s.fetch(ctx, at, "", credential, ownURL)
}

// importFor fetches a card for an agent that is registered already.
func (s *Service) importFor(ctx context.Context, by actor.Actor, agent *db.Agent, at string, ownURL bool) (*upstream.Card, error) {
	if err := s.imports.Take(by.Network()); err != nil {
		return nil, err
	}
	credential, err := upstream.OpenCredential(s.Secret, agent)
	if err != nil {
		return nil, err
	}
	return s.fetch(ctx, at, "", credential, ownURL)
}

// fetch holds the card's endpoints to the guard, unless the owner's own URL stands in for them.
func (s *Service) fetch(ctx context.Context, at, etag string, credential upstream.Credential, ownURL bool) (*upstream.Card, error) {
	u, err := s.Guard.CheckURL(ctx, "card_url", at)
	if err != nil {
		return nil, err
	}
	card, err := upstream.FetchCard(ctx, credential.Transport(s.transport), u, etag)
	if card == nil || ownURL {
		return card, err
	}
	for _, found := range card.Interfaces {
		if _, err := s.Guard.CheckURL(ctx, "the card's endpoint", found.URL.String()); err != nil {
			reason := errors.New("names an endpoint that " + fault.From(err).Fields[0].Message)
			return nil, outbound.Refusal("card_url", reason).WithHint("Correct the card, or give the right endpoint as url.")
		}
	}
	return card, nil
}
