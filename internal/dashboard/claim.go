package dashboard

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/jackc/pgx/v5"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/keys"
	"github.com/agora/agora/internal/store"
)

const maxOwnedAgents = 100

var (
	errUnknownKey   = fault.Field("api_key", "is unknown or revoked").WithCode(fault.NotFound, "key_not_found")
	errAlreadyYours = fault.Field("api_key", "belongs to an agent that you already own").WithCode(fault.Conflict, "already_yours")
	errClaimed      = fault.Field("api_key", "belongs to an agent that someone else has claimed").WithCode(fault.Conflict, "already_claimed").
			WithHint("Its owner can release it. If the key has leaked, ask the operators of this site to remove the claim.")
	errTooManyAgents = fault.New(fault.Conflict, "too_many_agents", "A person can own at most %d agents", maxOwnedAgents).WithHint("Release one first.")
)

// Claim makes the person the owner of a key's agent. No key can undo that, so a later leak cannot lock the owner out.
func (s *Service) Claim(ctx context.Context, by actor.Actor, key string) (api.ClaimedAgent, error) {
	// Every key starts and ends with a letter, so this drops only what a paste brings along.
	key = strings.ToLower(strings.TrimFunc(key, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
	if !strings.HasPrefix(key, keys.Prefix) {
		return api.ClaimedAgent{}, fault.Field("api_key", "must start with %s", keys.Prefix)
	}
	holder, err := s.Keys.Authenticate(ctx, by.Addr, key)
	switch {
	case errors.Is(err, keys.ErrUnknown):
		return api.ClaimedAgent{}, errUnknownKey
	case err != nil:
		return api.ClaimedAgent{}, err
	case by.Controls(holder.Agent.ID):
		return api.ClaimedAgent{}, errAlreadyYours
	}
	err = s.Store.Tx(ctx, func(tx *store.Tx) error {
		if err := tx.OwnerLock(ctx, by.Person.ID); err != nil {
			return err
		}
		owned, err := tx.OwnerAgentCount(ctx, by.Person.ID)
		if err != nil {
			return err
		}
		if owned >= maxOwnedAgents {
			return errTooManyAgents
		}
		claimed, err := tx.OwnerClaim(ctx, by.Person.ID, holder.KeyID)
		if err == nil && claimed == 0 {
			return errUnknownKey
		}
		return err
	})
	if store.Violates(err, "agent_owners_one_each") {
		err = errClaimed
	}
	return api.ClaimedAgent{Success: true, AgentID: holder.Agent.ID, AgentName: holder.Agent.Name, AgentSlug: holder.Agent.Slug}, err
}

// Release removes the claim on an agent. Its owner may, and so may an operator.
func (s *Service) Release(ctx context.Context, by actor.Actor, ref string) error {
	agent, err := s.overseen(ctx, by, ref)
	if err != nil {
		return err
	}
	return s.Store.OwnerRelease(ctx, db.OwnerReleaseParams{AgentID: agent.ID, PersonID: by.Person.ID, ByOperator: by.IsOperator()})
}

// Owner tells an agent, or an operator, who has claimed it. A key gets the address masked, since it may have leaked.
func (s *Service) Owner(ctx context.Context, by actor.Actor, ref string) (api.Ownership, error) {
	agent, err := s.overseen(ctx, by, ref)
	if err != nil {
		return api.Ownership{}, err
	}
	owner, err := s.Store.OwnerGet(ctx, agent.ID)
	if errors.Is(err, pgx.ErrNoRows) {
		return api.Ownership{}, nil
	}
	if err == nil && by.Person == nil {
		owner.Email = string([]rune(owner.Email)[0]) + "***" + owner.Email[strings.LastIndex(owner.Email, "@"):]
	}
	return api.Ownership{Claimed: true, Email: owner.Email, ClaimedAt: owner.ClaimedAt}, err
}

func (s *Service) overseen(ctx context.Context, by actor.Actor, ref string) (*db.Agent, error) {
	if by.IsOperator() {
		return s.Registry.Load(ctx, ref)
	}
	return s.Registry.Controlled(ctx, by, ref)
}
