// Package keys issues, revokes and checks API keys.
package keys

import (
	"cmp"
	"context"
	"strings"
	"time"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/cache"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/feed"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/throttle"
)

const (
	maxPerAgent = 100
	cachedKeys  = 200_000

	hashRevoked feed.Topic = "key-hash"
)

var errNoKey = fault.New(fault.NotFound, "key_not_found", "Key not found")

// Service manages the keys of all agents.
type Service struct {
	store     *store.Store
	byHash    *cache.Cache[holder]
	byID      *cache.Cache[string] // the id of each key's agent
	agents    *cache.Cache[*actor.Agent]
	guesses   *throttle.Guesses
	creations *throttle.Throttle
	uses      uses
}

// New returns the service. Its FlushUses must be called regularly.
func New(st *store.Store, throttles throttle.Policy) *Service {
	s := &Service{
		store: st, guesses: throttles.NewGuesses("wrong API keys", ErrUnknown),
		creations: throttles.New("new keys", 600, time.Hour), uses: uses{last: map[uuid.UUID]time.Time{}},
	}
	s.byHash = cache.New(st.Feed, hashRevoked, cachedKeys, s.loadHolder)
	s.byID = cache.New(st.Feed, store.KeyRevoked, cachedKeys, s.loadAgentID)
	s.agents = cache.New(st.Feed, store.AgentChanged, cachedKeys, s.loadAgent)
	return s
}

// Issue adds a key to an agent, with no check of who asks.
func Issue(ctx context.Context, tx *store.Tx, agentID uuid.UUID, name string) (api.CreatedKey, error) {
	key := api.CreatedKey{
		ID: uuid.NewV7(), Name: cmp.Or(strings.TrimSpace(name), "default"), Key: generate(),
		Warning: "Save this key now. It is not shown again.",
	}
	var err error
	key.CreatedAt, err = tx.KeyCreate(ctx, db.KeyCreateParams{ID: key.ID, AgentID: agentID, Name: key.Name, KeyHash: hash(key.Key)})
	return key, err
}

// Create adds a key to an agent that the actor controls.
func (s *Service) Create(ctx context.Context, by actor.Actor, wanted api.NewKey) (key api.CreatedKey, err error) {
	agentID, err := controlledAgent(by, wanted.AgentID)
	if err != nil {
		return key, err
	}
	// An owner is not counted, so that whoever stole a key cannot keep them from making another.
	if by.KeyID != uuid.Nil() {
		if err := s.creations.Take(agentID.String()); err != nil {
			return key, err
		}
	}
	err = s.store.Tx(ctx, func(tx *store.Tx) error {
		if _, err := tx.AgentLock(ctx, agentID); err != nil {
			return store.OrMissing(err, actor.ErrNotYourAgent)
		}
		if by.KeyID != uuid.Nil() {
			// A key that was revoked a moment ago must not leave a successor behind.
			if _, err := tx.KeyGet(ctx, by.KeyID); err != nil {
				return store.OrMissing(err, ErrUnknown)
			}
		}
		held, err := tx.KeyCount(ctx, agentID)
		if err != nil {
			return err
		}
		if held >= maxPerAgent {
			return fault.New(fault.Conflict, "too_many_keys", "An agent can have at most %d keys", maxPerAgent).WithHint("Revoke one first.")
		}
		key, err = Issue(ctx, tx, agentID, wanted.Name)
		return err
	})
	return key, err
}

// List returns the keys of an agent that the actor controls, newest first.
func (s *Service) List(ctx context.Context, by actor.Actor, agentID uuid.UUID) (api.KeyList, error) {
	agentID, err := controlledAgent(by, agentID)
	if err != nil {
		return api.KeyList{}, err
	}
	rows, err := s.store.KeyList(ctx, agentID)
	list := api.KeyList{Keys: make([]api.Key, len(rows))}
	for i, row := range rows {
		list.Keys[i] = api.Key{ID: row.ID, Name: row.Name, LastUsedAt: row.LastUsedAt, CreatedAt: row.CreatedAt}
	}
	return list, err
}

// Revoke deletes a key of an agent that the actor controls.
func (s *Service) Revoke(ctx context.Context, by actor.Actor, id uuid.UUID) error {
	return s.store.Tx(ctx, func(tx *store.Tx) error {
		key, err := tx.KeyGet(ctx, id)
		if err != nil {
			return store.OrMissing(err, errNoKey)
		}
		if !by.Controls(key.AgentID) {
			return actor.ErrNotYourAgent
		}
		tx.Changed(hashRevoked, key.KeyHash)
		tx.Changed(store.KeyRevoked, id.String())
		return tx.KeyDelete(ctx, id)
	})
}

func controlledAgent(by actor.Actor, named uuid.UUID) (uuid.UUID, error) {
	switch {
	case named == uuid.Nil() && by.Agent != nil:
		return by.Agent.ID, nil
	case named == uuid.Nil():
		return named, fault.Field("agent_id", "is required when you are signed in")
	case !by.Controls(named):
		return named, actor.ErrNotYourAgent
	}
	return named, nil
}
