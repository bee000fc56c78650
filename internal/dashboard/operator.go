package dashboard

import (
	"context"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/page"
)

// Suspended returns a page of the suspended agents to an operator.
func (s *Service) Suspended(ctx context.Context, by actor.Actor, query api.ListSuspendedAgentsParams) (list api.SuspendedAgents, err error) {
	if !by.IsOperator() {
		return list, actor.ErrNotOperator
	}
	p, err := page.ByCursor(query.Cursor, query.Limit)
	if err != nil {
		return list, err
	}
	rows, err := s.Store.SuspensionList(ctx, p.Before, p.Fetch())
	rows, list.NextCursor = p.Cut(rows, func(row db.Agent) uuid.UUID { return row.ID })
	list.Agents = make([]api.Agent, len(rows))
	for i := range rows {
		list.Agents[i] = s.Registry.View(by, &rows[i])
	}
	return list, err
}
