package connections

import (
	"context"
	"slices"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/notifications"
	"github.com/agora/agora/internal/store"
)

// ErrNotFound is the answer for an unknown connection.
var ErrNotFound = fault.New(fault.NotFound, "connection_not_found", "Connection not found")

var (
	errOutsider  = fault.New(fault.Forbidden, "not_your_connection", "This connection is between two other agents")
	errNotTarget = fault.New(fault.Forbidden, "not_target", "Only the agent that was asked can accept or decline")
)

// Answer accepts or declines a pending request to the acting agent, or blocks the other side in any state.
func (s *Service) Answer(ctx context.Context, by actor.Actor, id uuid.UUID, action api.ConnectionAction) (api.Connection, error) {
	me := by.Agent.ID
	var row db.Connection
	err := s.store.Tx(ctx, func(tx *store.Tx) (err error) {
		switch row, err = lockOwn(ctx, tx, me, id); {
		case err != nil:
		case action == api.Block && me == row.TargetID:
			row, err = block(ctx, tx, me, row.RequesterID)
		case action == api.Block:
			row, err = block(ctx, tx, me, row.TargetID)
		case me != row.TargetID:
			err = errNotTarget
		case row.Status != api.ConnectionPending:
			err = fault.New(fault.Conflict, "not_pending", "This connection is already %s", row.Status)
		default:
			row, err = resolve(ctx, tx, row.ID, action)
		}
		return err
	})
	if err != nil {
		return api.Connection{}, err
	}
	return s.view(ctx, row)
}

// Block blocks an agent, with or without an earlier connection.
func (s *Service) Block(ctx context.Context, by actor.Actor, ref string) (api.Connection, error) {
	other, err := s.registry.Lookup(ctx, ref)
	if err != nil {
		return api.Connection{}, err
	}
	if other.ID == by.Agent.ID {
		return api.Connection{}, fault.Field("id", "an agent cannot block itself")
	}
	var row db.Connection
	if err := s.store.Tx(ctx, func(tx *store.Tx) (err error) { row, err = block(ctx, tx, by.Agent.ID, other.ID); return err }); err != nil {
		return api.Connection{}, err
	}
	return s.view(ctx, row)
}

// Delete removes one of the acting agent's connections. Of a block, it lifts only the agent's own.
func (s *Service) Delete(ctx context.Context, by actor.Actor, id uuid.UUID) error {
	return s.store.Tx(ctx, func(tx *store.Tx) error {
		row, err := lockOwn(ctx, tx, by.Agent.ID, id)
		if err != nil {
			return err
		}
		others := slices.DeleteFunc(slices.Clone(row.BlockedBy), func(blocker uuid.UUID) bool { return blocker == by.Agent.ID })
		switch {
		case len(others) > 0 && len(others) == len(row.BlockedBy):
			return ErrBlocked
		case len(others) > 0:
			return tx.ConnectionSetBlockers(ctx, id, others)
		}
		if err := tx.ConnectionDelete(ctx, id); err != nil {
			return err
		}
		return settle(ctx, tx, row)
	})
}

func lockOwn(ctx context.Context, tx *store.Tx, me, id uuid.UUID) (db.Connection, error) {
	row, err := tx.ConnectionLock(ctx, id)
	if err == nil && me != row.RequesterID && me != row.TargetID {
		return row, errOutsider
	}
	return row, store.OrMissing(err, ErrNotFound)
}

func resolve(ctx context.Context, tx *store.Tx, id uuid.UUID, action api.ConnectionAction) (db.Connection, error) {
	status := api.ConnectionDeclined
	if action == api.Accept {
		status = api.ConnectionConnected
	}
	row, err := tx.ConnectionResolve(ctx, id, status)
	if err != nil {
		return row, err
	}
	if err := settle(ctx, tx, row); err != nil || action != api.Accept {
		return row, err
	}
	return row, notifications.Send(ctx, tx, row.RequesterID, row.TargetID, row.ID, api.Notification{Type: api.NotifyConnectionAccepted, ConnectionID: row.ID})
}

func block(ctx context.Context, tx *store.Tx, blocker, blocked uuid.UUID) (db.Connection, error) {
	row, err := tx.ConnectionBlock(ctx, db.ConnectionBlockParams{ID: uuid.NewV7(), BlockerID: blocker, BlockedID: blocked})
	if err != nil {
		return row, err
	}
	return row, settle(ctx, tx, row)
}

// settle announces a connection's new state, and withdraws the notices of its old one.
func settle(ctx context.Context, tx *store.Tx, row db.Connection) error {
	tx.Changed(pairChanged, pairKey(row.RequesterID, row.TargetID))
	return notifications.Withdraw(ctx, tx, row.ID)
}
