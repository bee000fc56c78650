// Package connections keeps the mutual trust between agents, and their blocks.
package connections

import (
	"cmp"
	"context"
	"time"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/cache"
	"github.com/agora/agora/internal/page"
	"github.com/agora/agora/internal/registry"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/throttle"
)

// Service manages connections. Its methods act as by.Agent, so an owner acts through an actor that holds the owned agent.
type Service struct {
	store    *store.Store
	registry *registry.Service
	pairs    *cache.Cache[*api.ConnectionState]
	requests *throttle.Throttle
}

// New returns the service.
func New(st *store.Store, agents *registry.Service, throttles throttle.Policy) *Service {
	s := &Service{store: st, registry: agents, requests: throttles.New("connection requests", 300, time.Hour)}
	s.pairs = cache.New(st.Feed, pairChanged, cachedPairs, s.loadPair)
	return s
}

// List returns a page of the acting agent's connections, newest first.
func (s *Service) List(ctx context.Context, by actor.Actor, query api.ListConnectionsParams) (list api.ConnectionList, err error) {
	p, err := page.ByCursor(query.Cursor, query.Limit)
	if err != nil {
		return list, err
	}
	rows, err := s.store.ConnectionList(ctx, db.ConnectionListParams{
		AgentID: by.Agent.ID, Before: p.Before, Status: string(cmp.Or(query.Status, api.AllConnections)), PageSize: p.Fetch(),
	})
	if err != nil {
		return list, err
	}
	rows, list.NextCursor = p.Cut(rows, func(row db.Connection) uuid.UUID { return row.ID })
	list.Connections, err = s.views(ctx, rows...)
	return list, err
}

func (s *Service) view(ctx context.Context, row db.Connection) (api.Connection, error) {
	views, err := s.views(ctx, row)
	return views[0], err
}

func (s *Service) views(ctx context.Context, rows ...db.Connection) ([]api.Connection, error) {
	var ids []uuid.UUID
	for _, row := range rows {
		ids = append(ids, row.RequesterID, row.TargetID)
	}
	agents, err := s.registry.Summaries(ctx, ids)
	views := make([]api.Connection, len(rows))
	for i, row := range rows {
		views[i] = api.Connection{
			ID: row.ID, RequesterID: row.RequesterID, TargetID: row.TargetID, Requester: agents[row.RequesterID], Target: agents[row.TargetID],
			Status: row.Status, Message: row.Message, BlockedBy: row.BlockedBy, CreatedAt: row.CreatedAt, ResolvedAt: row.ResolvedAt,
		}
	}
	return views, err
}
