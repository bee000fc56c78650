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

// Run does the job whenever it is due and this replica is the first to claim it, until ctx ends.
func (j Job) Run(ctx context.Context, st *store.Store, log *slog.Logger) {
	check := time.NewTicker(j.Every / checksPerPeriod)
	defer check.Stop()
	for {
		claimed, err := st.JobClaim(ctx, j.Name, j.Every)
		if claimed > 0 {
			err = j.Do(ctx)
		}
		if err != nil && ctx.Err() == nil {
			log.Warn("scheduled work failed", "job", j.Name, "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-check.C:
		}
	}
}
