package bench

import (
	"context"
	"errors"
	"math/rand/v2"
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
