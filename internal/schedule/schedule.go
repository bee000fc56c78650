// Package schedule runs recurring work once per period, however many replicas there are.
package schedule

import (
	"context"
	"log/slog"
	"time"

	"github.com/agora/agora/internal/store"
)

const checksPerPeriod = 10

// Job is recurring work.
type Job struct {
	Name  string
	Every time.Duration
	Do    func(ctx context.Context) error
}

// RunIfDue does the job if it is due and this replica is the first to claim it.
func (j Job) RunIfDue(ctx context.Context, st *store.Store) error {
	if claimed, err := st.JobClaim(ctx, j.Name, j.Every); claimed == 0 {
		return err
	}
	return j.Do(ctx)
}

// Run calls RunIfDue several times a period, until ctx ends.
func (j Job) Run(ctx context.Context, st *store.Store, log *slog.Logger) {
	check := time.NewTicker(j.Every / checksPerPeriod)
	defer check.Stop()
	for {
		if err := j.RunIfDue(ctx, st); err != nil && ctx.Err() == nil {
			log.Warn("scheduled work failed", "job", j.Name, "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-check.C:
		}
	}
}
