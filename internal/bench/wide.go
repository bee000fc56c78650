package bench

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/prometheus/procfs"
)

const (
	wideAgents   = 100_000
	lapsPerRound = 6
)

func init() {
	workloads = append(workloads, workload{
		name: "wide", about: "every operation, tool, command and page, on a site of 100,000 agents and on a tenth of it", long: true,
		run: func(ctx context.Context, r *rig) error {
			return r.wide(ctx, wideAgents/10, wideAgents, r.Rounds*lapsPerRound)
		},
	})
}

// wide tours two sites of these many agents in step with each other: one lap from a cold start, then laps more.
func (r *rig) wide(ctx context.Context, small, large, laps int) error {
	world, err := r.serveWorld(ctx)
	if err != nil {
		return err
	}
	var sites [2]*tourSite
	for i, agents := range []int{small, large} {
		if sites[i], err = r.seededSite(ctx, agents); err != nil {
			return err
		}
	}
	results := &wideResults{sizes: [2]int{small, large}}
	restart := func(cold bool) error {
		for i, s := range sites {
			took, err := s.restart(ctx, r, world, cold)
			if err != nil {
				return err
			}
			results.row(starting, step{name: "agora serve"}).add(i, cold, took, nil)
		}
		return nil
	}
	if err := restart(true); err != nil {
		return err
	}
	steps := parseTour(tourText)
	for lap := range 1 + laps {
		r.say("  lap %d of %d", lap+1, 1+laps)
		// No run has the inputs of another, so nothing can be tuned to them.
		inputs := rand.Uint64()
		visits := [2]*visit{sites[0].visit(world, inputs), sites[1].visit(world, inputs)}
		for _, step := range steps {
			for _, i := range []int{lap / 2 % 2, 1 - lap/2%2} {
				door, took, err := visits[i].take(ctx, step, lap%2 == 1)
				results.row(door, step).add(i, lap == 0, took, err)
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
	}
	for range r.Rounds {
		if err := restart(false); err != nil {
			return err
		}
	}
	tools, err := sites[0].visit(world, 0).toolNames(ctx)
	r.report("%s\n%s", results.tables(), results.verdict(tools))
	return errors.Join(err, results.failures())
}

// cost is how long a step took, and how much CPU Agora and PostgreSQL spent meanwhile.
// On a busy machine only the second is steady.
type cost struct{ wall, cpu time.Duration }

// meter reads the CPU time of a server's threads. It is exact, where process.cpu counts in ticks of 10 ms.
type meter []procfs.Proc

func meterOf(server *process) (m meter) {
	server.family(func(proc procfs.Proc, _ procfs.ProcStat) {
		threads, _ := procfs.AllThreads(proc.PID) // a process may end meanwhile
		m = append(m, threads...)
	})
	return m
}

func (m meter) read() []uint64 {
	used := make([]uint64, len(m))
	for i, thread := range m {
		stat, _ := thread.Schedstat() // zero once it has ended
		used[i] = stat.RunningNanoseconds
	}
	return used
}

func (m meter) measure(do func() error) (c cost, err error) {
	before, began := m.read(), time.Now()
	err = do()
	c.wall = time.Since(began)
	for i, after := range m.read() {
		c.cpu += time.Duration(max(after, before[i]) - before[i])
	}
	return c, err
}
