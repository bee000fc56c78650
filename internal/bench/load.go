package bench

import (
	"context"
	"slices"
	"sync"
	"time"
)

// sample is the outcome of one turn.
type sample struct {
	value    float64       // in the comparison's unit
	p50, p99 time.Duration // of one operation
	cpu      time.Duration // of the server, per unit of work
	failed   int
	failure  error // one of them
}

// operation does one piece of work, checks its outcome, and returns how many units it was worth.
type operation func() (units int, err error)

// drive has workers repeat their operations against server for the length of a turn. Its value is units a second.
func drive(ctx context.Context, length time.Duration, server *process, workers int, newWorker func(worker int) operation) sample {
	var (
		mu        sync.Mutex
		s         sample
		units     int
		latencies []time.Duration
		running   sync.WaitGroup
	)
	cpuBefore, started := server.cpu(), time.Now()
	for worker := range workers {
		running.Go(func() {
			do, done := newWorker(worker), 0
			var took []time.Duration
			for at := time.Now(); at.Sub(started) < length && ctx.Err() == nil; {
				n, err := do()
				now := time.Now()
				if err == nil {
					done, took = done+n, append(took, now.Sub(at))
				} else {
					mu.Lock()
					s.failed, s.failure = s.failed+1, err
					mu.Unlock()
				}
				at = now
			}
			mu.Lock()
			defer mu.Unlock()
			units, latencies = units+done, append(latencies, took...)
		})
	}
	running.Wait()
	s.value = float64(units) / time.Since(started).Seconds()
	settle(ctx, server)
	s.cpu = (server.cpu() - cpuBefore) / time.Duration(max(units, 1))
	s.p50, s.p99 = percentiles(latencies)
	return s
}

// settle waits for what a server writes behind, so that it counts as that server's CPU time and slows no other's turn.
func settle(ctx context.Context, server *process) {
	for range 20 {
		before := server.cpu()
		select {
		case <-time.After(600 * time.Millisecond):
		case <-ctx.Done():
			return
		}
		if server.cpu()-before <= 3*clockTick {
			return
		}
	}
}

// percentiles sorts latencies, and returns their median and 99th percentile.
func percentiles(latencies []time.Duration) (p50, p99 time.Duration) {
	if len(latencies) == 0 {
		return 0, 0
	}
	slices.Sort(latencies)
	return latencies[len(latencies)/2], latencies[len(latencies)*99/100]
}
