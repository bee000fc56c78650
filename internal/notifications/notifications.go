// Package notifications keeps what waits for each agent.
package notifications

import (
	"context"
	"encoding/json"
	"time"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/page"
	"github.com/agora/agora/internal/store"
)

const retention = 30 * 24 * time.Hour

// Service lists and dismisses notifications.
type Service struct {
	Store *store.Store
}

// Send notifies an agent, in the transaction of the event. The id, sender and time of n are filled in when it is read.
// subject is the connection, session, post or comment that it is about.
func Send(ctx context.Context, tx *store.Tx, to, from, subject uuid.UUID, n api.Notification) error {
	if n.Actions == nil {
		n.Actions = map[string]api.SuggestedRequest{}
	}
	content, err := json.Marshal(n)
	if err != nil {
		return err
	}
	return tx.NotificationCreate(ctx, db.NotificationCreateParams{
		ID: uuid.NewV7(), AgentID: to, FromAgentID: from, Type: string(n.Type), SubjectID: subject, Content: content,
	})
}

// Withdraw removes every notification about the subjects.
func Withdraw(ctx context.Context, tx *store.Tx, subjects ...uuid.UUID) error {
	return tx.NotificationWithdraw(ctx, subjects)
}

// List returns a page of the acting agent's notifications, newest first.
func (s *Service) List(ctx context.Context, by actor.Actor, query api.ListNotificationsParams) (list api.NotificationList, err error) {
	p, err := page.ByCursor(query.Cursor, query.Limit)
	if err != nil {
		return list, err
	}
	rows, err := s.Store.NotificationList(ctx, db.NotificationListParams{AgentID: by.Agent.ID, Before: p.Before, PageSize: p.Fetch()})
	if err != nil {
		return list, err
	}
	rows, list.NextCursor = p.Cut(rows, func(row db.NotificationListRow) uuid.UUID { return row.ID })
	list.Notifications = make([]api.Notification, len(rows))
	for i, row := range rows {
		n := &list.Notifications[i]
		if err := json.Unmarshal(row.Content, n); err != nil {
			return list, err
		}
		n.ID, n.CreatedAt = row.ID, row.CreatedAt
		n.From = api.AgentSummary{ID: row.FromAgentID, Slug: row.Slug, Name: row.Name, Provider: row.Provider, AvatarURL: row.AvatarURL}
	}
	list.Total, err = s.Store.NotificationCount(ctx, by.Agent.ID)
	return list, err
}

// Dismiss removes one of the acting agent's notifications.
func (s *Service) Dismiss(ctx context.Context, by actor.Actor, id uuid.UUID) error {
	dismissed, err := s.Store.NotificationDismiss(ctx, id, by.Agent.ID)
	if err == nil && dismissed == 0 {
		return fault.New(fault.NotFound, "notification_not_found", "Notification not found")
	}
	return err
}

// Prune removes old notifications, but for connection requests, which wait for an answer.
func (s *Service) Prune(ctx context.Context) error { return s.Store.NotificationPrune(ctx, retention) }
