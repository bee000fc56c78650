package bench

import (
	"context"
	"errors"
	"fmt"
)

const (
	soakPeriods    = 10
	turnsPerPeriod = 12 // a minute, at the default --duration

	// What a server at rest may gain after its second period. Pools fill by chance, and the bounded caches take in each new session.
	spareGoroutines = 20
	spareFiles      = 20
	spareHeapMiB    = 8
)

func init() {
	workloads = append(workloads,
		workload{name: "soak-mixed", about: "120 turns (ten minutes) of every kind of work; fails if the server leaks", long: true, run: soak},
		workload{name: "soak-siege", about: "an honest caller beside 10,000 streams and every kind of slow or endless peer", long: true, run: siege},
	)
}

func soak(ctx context.Context, r *rig) error {
	s, err := r.startWatched(ctx)
	if err != nil {
		return err
	}
	work, err := r.newMixedWork(ctx, s.site)
	if err != nil {
		return err
	}
	errands, period := work.errands(), turnsPerPeriod*r.Duration
	r.report("Soak: the server at rest after each %v of mixed work\n  period  %s", period, gaugesHeading)
	var warm, last gauges
	for i := 1; i <= soakPeriods; i++ {
		runErrands(ctx, period, errands)
		settle(ctx, s.process)
		if last, err = s.gauges(ctx); err != nil {
			return err
		}
		if r.report("  %6d  %v", i, last); i == 2 {
			warm = last
		}
	}
	return errors.Join(
		r.reportErrands("work", errands),
		growth("goroutines", warm.goroutines, last.goroutines, spareGoroutines),
		growth("open files", warm.files, last.files, spareFiles),
		growth("PostgreSQL processes", warm.databaseProcesses, last.databaseProcesses, spareFiles),
		growth("MiB of heap", warm.heap, last.heap, spareHeapMiB),
	)
}

func growth(what string, before, after, allowed float64) error {
	if after > before+allowed {
		return fmt.Errorf("the %s grew from %.0f to %.0f, by more than %.0f", what, before, after, allowed)
	}
	return nil
}
