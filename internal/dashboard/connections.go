package dashboard

import (
	"context"
	"errors"
	"slices"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/connections"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/registry"
	"github.com/agora/agora/internal/store"
)

// ListConnections returns a page of an owned agent's connections.
func (s *Service) ListConnections(ctx context.Context, by actor.Actor, ref string, query api.ListConnectionsParams) (api.ConnectionList, error) {
	as, err := s.readAs(ctx, by, ref)
	if err != nil {
		return api.ConnectionList{}, err
	}
	return s.Connections.List(ctx, as, query)
}

// Answer accepts, declines or blocks for the owned side of a connection. side may be zero.
func (s *Service) Answer(ctx context.Context, by actor.Actor, id, side uuid.UUID, action api.ConnectionAction) (api.AnsweredConnection, error) {
	as, err := s.actAsSide(ctx, by, id, side)
	if err != nil {
		return api.AnsweredConnection{}, err
	}
	connection, err := s.Connections.Answer(ctx, as, id, action)
	return api.AnsweredConnection{Success: true, Status: connection.Status}, err
}

// Disconnect removes a connection, or lifts its block, for the owned side. side may be zero.
func (s *Service) Disconnect(ctx context.Context, by actor.Actor, id, side uuid.UUID) error {
	as, err := s.actAsSide(ctx, by, id, side)
	if err != nil {
		return err
	}
	return s.Connections.Delete(ctx, as, id)
}

// Block blocks another agent for an owned one.
func (s *Service) Block(ctx context.Context, by actor.Actor, ref, otherRef string) (api.Connection, error) {
	as, err := s.actAs(ctx, by, ref)
	if err != nil {
		return api.Connection{}, err
	}
	switch other, err := s.Registry.Lookup(ctx, otherRef); {
	case errors.Is(err, registry.ErrNotFound):
		return api.Connection{}, fault.Field("agent", "names no agent").WithCode(fault.NotFound, registry.ErrNotFound.Code)
	case err == nil && other.ID == as.Agent.ID:
		return api.Connection{}, fault.Field("agent", "must be another agent")
	}
	return s.Connections.Block(ctx, as, otherRef)
}

func (s *Service) actAsSide(ctx context.Context, by actor.Actor, id, side uuid.UUID) (actor.Actor, error) {
	if side == uuid.Nil() {
		row, err := s.Store.OwnerConnection(ctx, id)
		if err != nil {
			return by, store.OrMissing(err, connections.ErrNotFound)
		}
		sides := slices.Concat(row.BlockedBy, []uuid.UUID{row.TargetID, row.RequesterID})
		owned := slices.IndexFunc(sides, by.Controls)
		if owned < 0 {
			return by, actor.ErrNotYourAgent
		}
		side = sides[owned]
	}
	return s.actAs(ctx, by, side.String())
}
