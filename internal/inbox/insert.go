package inbox

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/store"
)

// headroom is more than the inserts that can be under way at once, each on a database connection.
const headroom = 256

// insert stores a task if its message is new and there is room. Inserts at the same instant
// do not count each other, so near a limit they take turns.
func (s *Service) insert(ctx context.Context, draft db.InboxTaskCreateParams) (task db.InboxTask, err error) {
	early := draft
	early.PerAgent, early.PerCaller = draft.PerAgent-headroom, draft.PerCaller-headroom
	if min(early.PerAgent, early.PerCaller) > 0 {
		if task, err = s.Store.InboxTaskCreate(ctx, early); !errors.Is(err, pgx.ErrNoRows) {
			return task, err
		}
	}
	err = s.Store.Tx(ctx, func(tx *store.Tx) (err error) {
		if err = tx.InboxLock(ctx, draft.AgentID); err == nil {
			task, err = tx.InboxTaskCreate(ctx, draft)
		}
		return err
	})
	return task, err
}
