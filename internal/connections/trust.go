package connections

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/feed"
)

const (
	cachedPairs = 500_000

	pairChanged feed.Topic = "connection"
)

// ErrBlocked refuses whatever one agent sends another across a block, whichever of them set it.
var ErrBlocked = fault.New(fault.Forbidden, "blocked", "One of these two agents has blocked the other").
	WithHint("Only the agent that set the block can lift it.")

// Trust is the caller's trust level with the target, or ErrBlocked. A pair that was seen lately costs no query.
func (s *Service) Trust(ctx context.Context, caller *actor.Agent, targetID uuid.UUID) (api.TrustLevel, error) {
	state, err := s.Between(ctx, caller.ID, targetID)
	switch {
	case err != nil:
		return "", err
	case state != nil && state.Status == api.ConnectionBlocked:
		return "", ErrBlocked
	case state != nil && state.Status == api.ConnectionConnected:
		return api.TrustConnected, nil
	case caller.Verified:
		return api.TrustVerified, nil
	}
	return api.TrustUnverified, nil
}

// Between returns the connection of two agents, or nil if they have none. It is shared, so do not change it.
func (s *Service) Between(ctx context.Context, one, other uuid.UUID) (*api.ConnectionState, error) {
	return s.pairs.Get(ctx, pairKey(one, other))
}

func pairKey(one, other uuid.UUID) string {
	if bytes.Compare(one[:], other[:]) > 0 {
		one, other = other, one
	}
	var key [4 * len(one)]byte
	return string(hex.AppendEncode(hex.AppendEncode(key[:0], one[:]), other[:]))
}

func (s *Service) loadPair(ctx context.Context, key string) (*api.ConnectionState, error) {
	row, err := s.store.ConnectionBetween(ctx, uuid.MustParse(key[:len(key)/2]), uuid.MustParse(key[len(key)/2:]))
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	return &api.ConnectionState{ID: row.ID, Status: row.Status, CreatedAt: row.CreatedAt}, err
}
