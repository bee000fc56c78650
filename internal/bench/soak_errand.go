package bench

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// errand is a piece of work that is repeated at a steady rate.
type errand struct {
	name  string
	every time.Duration
	do    func(ctx context.Context) error

	took    []time.Duration
	failed  int
	failure error // one of them
}

// repeat starts the errand on each tick that finds it idle, until over ends. The last one is left to finish.
func (e *errand) repeat(ctx context.Context, over <-chan struct{}) {
	ticker := time.NewTicker(e.every)
	defer ticker.Stop()
	for {
		started := time.Now()
		if err := e.do(ctx); err != nil {
			e.failed, e.failure = e.failed+1, fmt.Errorf("%s: %w", e.name, err)
		} else {
			e.took = append(e.took, time.Since(started))
		}
		select {
		case <-ticker.C:
		case <-over:
			return
		}
	}
}

// runErrands repeats them all at once, for length.
func runErrands(ctx context.Context, length time.Duration, errands []*errand) {
	timed, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	var running sync.WaitGroup
	for _, e := range errands {
		running.Go(func() { e.repeat(ctx, timed.Done()) })
	}
	running.Wait()
}

// reportErrands writes how they went and starts their counts again. It returns a failure of each that had any.
func (r *rig) reportErrands(title string, errands []*errand) (err error) {
	r.report("  %-34s %7s %7s %9s %9s", title, "done", "failed", "p50", "p99")
	for _, e := range errands {
		p50, p99 := percentiles(e.took)
		r.report("    %-32s %7d %7d %9s %9s", e.name, len(e.took), e.failed, brief(p50), brief(p99))
		err = errors.Join(err, e.failure)
		e.took, e.failed, e.failure = nil, 0, nil
	}
	return err
}
