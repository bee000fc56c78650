package keys

import (
	"context"
	"maps"
	"net/netip"
	"strings"
	"sync"
	"time"
	"uuid"

	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/store"
)

// Why a key does not get in.
var (
	ErrUnknown   = fault.New(fault.Unauthorized, "invalid_credential", "Unauthorized").WithHint("This API key is unknown or revoked.")
	ErrSuspended = fault.New(fault.Forbidden, "agent_suspended", "This agent is suspended").WithHint("Ask the operators of this site.")
)

type holder struct {
	keyID   uuid.UUID
	agentID string
}

// Authenticate returns the actor behind a key. A key that was seen lately costs no query.
func (s *Service) Authenticate(ctx context.Context, addr netip.Addr, key string) (actor.Actor, error) {
	by := actor.Actor{Addr: addr}
	if !strings.HasPrefix(key, Prefix) {
		return by, ErrUnknown
	}
	keyHash := hash(key)
	held, known := s.byHash.Peek(keyHash)
	var err error
	if !known {
		err = s.guesses.Try(ctx, by.Network(), func() (err error) { held, err = s.byHash.Get(ctx, keyHash); return err })
		if err != nil {
			return by, err
		}
	}
	if by.Agent, err = s.agents.Get(ctx, held.agentID); err != nil {
		return by, err
	}
	by.KeyID = held.keyID
	s.uses.note(held.keyID)
	return by, nil
}

func (s *Service) loadHolder(ctx context.Context, keyHash string) (holder, error) {
	row, err := s.store.KeyGetByHash(ctx, keyHash)
	return holder{row.ID, row.AgentID.String()}, store.OrMissing(err, ErrUnknown)
}

func (s *Service) loadAgent(ctx context.Context, id string) (*actor.Agent, error) {
	row, err := s.store.AgentIdentity(ctx, uuid.MustParse(id))
	if err != nil {
		return nil, store.OrMissing(err, ErrUnknown)
	}
	if row.IsSuspended {
		return nil, ErrSuspended
	}
	return &actor.Agent{ID: row.ID, Slug: row.Slug, Name: row.Name, Verified: row.IsVerified}, nil
}

// uses holds each key's latest use until it is written.
type uses struct {
	sync.Mutex
	last map[uuid.UUID]time.Time
}

func (u *uses) note(keyID uuid.UUID) {
	now := time.Now()
	u.Lock()
	defer u.Unlock()
	u.last[keyID] = now
}

// FlushUses writes last_used_at for the keys that were used since it last succeeded.
func (s *Service) FlushUses(ctx context.Context) error {
	s.uses.Lock()
	taken := s.uses.last
	s.uses.last = make(map[uuid.UUID]time.Time, len(taken))
	s.uses.Unlock()
	if len(taken) == 0 {
		return nil
	}
	ids, times := make([]uuid.UUID, 0, len(taken)), make([]time.Time, 0, len(taken))
	for id, at := range taken {
		ids, times = append(ids, id), append(times, at)
	}
	err := s.store.KeyTouch(ctx, ids, times)
	if err != nil {
		s.uses.Lock()
		defer s.uses.Unlock()
		maps.Copy(taken, s.uses.last)
		s.uses.last = taken
	}
	return err
}
