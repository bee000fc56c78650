package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

const (
	warmUp     = time.Second
	chartWidth = 30
)

// comparison is a table of results. Agora is its first contender.
type comparison struct {
	title, unit   string
	lowerIsBetter bool
	noWarmUp      bool
	contenders    []contender
}

// contender is one server's part in a comparison.
type contender struct {
	name string
	goal float64 // Agora aims to be this many times as good; 0 for none
	err  error   // why it could not start
	turn func(ctx context.Context, length time.Duration) sample
}

// compare gives the contenders their turns in rotation, and reports the medians.
// It fails if any of Agora's operations did.
func (r *rig) compare(ctx context.Context, c comparison) error {
	for _, each := range c.contenders {
		switch {
		case each.err == nil && !c.noWarmUp:
			each.turn(ctx, warmUp)
		case each.err != nil && !errors.Is(each.err, errMissing):
			return each.err
		}
	}
	if r.Profiles != "" && !c.noWarmUp {
		if err := r.profile(ctx, c.contenders[0]); err != nil {
			return err
		}
	}
	samples := make([][]sample, len(c.contenders))
	for round := range r.Rounds {
		for i, each := range c.contenders {
			if each.err == nil && ctx.Err() == nil {
				s := each.turn(ctx, r.Duration)
				r.say("  round %d of %d, %s: %s %s", round+1, r.Rounds, each.name, figure(s.value), c.unit)
				samples[i] = append(samples[i], s)
			}
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	medians := make([]sample, len(samples))
	for i := range samples {
		medians[i] = medianOf(samples[i])
	}
	r.report("\n%s\n%s", c.title, c.table(medians))
	if ours := medians[0]; ours.failed > 0 {
		return fmt.Errorf("%d operations failed, such as: %w", ours.failed, ours.failure)
	}
	return nil
}

func medianOf(samples []sample) (m sample) {
	if len(samples) == 0 {
		return m
	}
	for _, s := range samples {
		m.failed, m.failure = m.failed+s.failed, cmp.Or(m.failure, s.failure)
	}
	m.value = middle(samples, func(s sample) float64 { return s.value })
	m.p50 = middle(samples, func(s sample) time.Duration { return s.p50 })
	m.p99 = middle(samples, func(s sample) time.Duration { return s.p99 })
	m.cpu = middle(samples, func(s sample) time.Duration { return s.cpu })
	return m
}

func middle[T cmp.Ordered](samples []sample, of func(sample) T) T {
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(of(a), of(b)) })
	return of(samples[len(samples)/2])
}

func (c comparison) table(medians []sample) string {
	var text, notes strings.Builder
	rows := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(rows, "  \t%s\t\tp50\tp99\tCPU each\tAgora's ratio\n", c.unit)
	most := slices.MaxFunc(medians, func(a, b sample) int { return cmp.Compare(a.value, b.value) }).value
	for i, each := range c.contenders {
		m := medians[i]
		if each.err != nil {
			fmt.Fprintf(&notes, "  %s was %v\n", each.name, each.err)
			continue
		}
		if m.failed > 0 {
			fmt.Fprintf(&notes, "  %s failed %d times: %v\n", each.name, m.failed, m.failure)
		}
		bar, standing := "", ""
		if m.value > 0 {
			bar = strings.Repeat("█", int(math.Ceil(m.value/most*chartWidth)))
		}
		if i > 0 {
			standing = c.standing(medians[0].value, m.value, each.goal)
		}
		_, _ = fmt.Fprintf(rows, "  %s\t%s\t%s\t%s\t%s\t%s\t%s\n", each.name, figure(m.value), bar, brief(m.p50), brief(m.p99), brief(m.cpu), standing)
	}
	_ = rows.Flush() // to memory
	return text.String() + notes.String()
}

func (c comparison) standing(ours, theirs, goal float64) string {
	ratio := ours / theirs
	if c.lowerIsBetter {
		ratio = theirs / ours
	}
	switch {
	case goal == 0:
		return fmt.Sprintf("%.2fx", ratio)
	case ratio >= goal:
		return fmt.Sprintf("%.2fx, goal %gx met", ratio, goal)
	}
	return fmt.Sprintf("%.2fx, goal %gx missed", ratio, goal)
}

// figure writes a number with three digits that mean something, or more if it is whole.
func figure(value float64) string {
	if math.Abs(value) < 100 {
		return fmt.Sprintf("%.3g", value)
	}
	return fmt.Sprintf("%.0f", value)
}

func brief(d time.Duration) string {
	switch {
	case d == 0:
		return "-"
	case d < time.Millisecond:
		return figure(float64(d)/float64(time.Microsecond)) + " µs"
	}
	return figure(float64(d)/float64(time.Millisecond)) + " ms"
}
