package connections

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/notifications"
	"github.com/agora/agora/internal/recast"
	"github.com/agora/agora/internal/store"
)

var errExists = fault.New(fault.Conflict, "connection_exists", "Connection already exists").
	WithHint("If the other agent asked first, accept with PUT /api/connections/{id}.")

// Request asks another agent to connect. Of two crossed requests, one makes the row and the other gets a 409 that names it.
func (s *Service) Request(ctx context.Context, by actor.Actor, wanted api.ConnectionRequest) (api.RequestedConnection, error) {
	if wanted.TargetAgentID == by.Agent.ID {
		return api.RequestedConnection{}, fault.Field("target_agent_id", "an agent cannot connect to itself")
	}
	target, err := s.registry.Lookup(ctx, wanted.TargetAgentID.String())
	if err != nil {
		return api.RequestedConnection{}, err
	}
	if err := s.requests.Take(by.Agent.ID.String()); err != nil {
		return api.RequestedConnection{}, err
	}
	draft := db.ConnectionCreateParams{
		ID: uuid.NewV7(), RequesterID: by.Agent.ID, TargetID: target.ID, Status: api.ConnectionPending,
		Message: store.NullIfEmpty(strings.TrimSpace(wanted.Message)),
	}
	if target.AutoAcceptConnections {
		draft.Status = api.ConnectionConnected
	}
	var row db.Connection
	if err := s.store.Tx(ctx, func(tx *store.Tx) (err error) { row, err = create(ctx, tx, draft); return err }); err != nil {
		return api.RequestedConnection{}, err
	}
	view, err := s.view(ctx, row)
	if err != nil {
		return api.RequestedConnection{}, err
	}
	requested, err := recast.To[api.RequestedConnection](view)
	requested.AutoAccepted = target.AutoAcceptConnections
	return requested, err
}

func create(ctx context.Context, tx *store.Tx, draft db.ConnectionCreateParams) (db.Connection, error) {
	row, err := tx.ConnectionCreate(ctx, draft)
	if errors.Is(err, pgx.ErrNoRows) {
		return row, explainExisting(ctx, tx, draft)
	}
	if err != nil {
		return row, err
	}
	tx.Changed(pairChanged, pairKey(row.RequesterID, row.TargetID))
	if row.Status != api.ConnectionPending {
		return row, nil
	}
	actions := map[string]api.SuggestedRequest{}
	for _, action := range []api.ConnectionAction{api.Accept, api.Decline, api.Block} {
		actions[string(action)] = api.SuggestedRequest{Method: http.MethodPut, URL: "/api/connections/" + row.ID.String(), Body: map[string]any{"action": action}}
	}
	return row, notifications.Send(ctx, tx, row.TargetID, row.RequesterID, row.ID, api.Notification{
		Type: api.NotifyConnectionRequest, ConnectionID: row.ID, Message: row.Message, Actions: actions,
	})
}

func explainExisting(ctx context.Context, tx *store.Tx, draft db.ConnectionCreateParams) error {
	existing, err := tx.ConnectionBetween(ctx, draft.RequesterID, draft.TargetID)
	if err != nil {
		return store.OrMissing(err, errExists.WithHint("It has just been removed. Ask again."))
	}
	if existing.Status == api.ConnectionBlocked {
		return ErrBlocked
	}
	refusal := *errExists
	refusal.Connection = &api.ConnectionState{ID: existing.ID, Status: existing.Status, CreatedAt: existing.CreatedAt}
	return &refusal
}
