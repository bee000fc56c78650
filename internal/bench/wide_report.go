package bench

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/agora/agora/internal/contract"
)

// wideGoal is how many times as long a step may take on the large site.
const wideGoal = 2

// wideResults are a tour's times. Each pair is the small site's, then the large one's.
type wideResults struct {
	sizes [2]int
	rows  []*wideRow
}

type wideRow struct {
	door string
	step
	cold      [2]time.Duration
	warm, cpu timings
	failure   error
}

func (w *wideResults) row(door string, s step) *wideRow {
	i := slices.IndexFunc(w.rows, func(row *wideRow) bool { return row.door == door && row.line == s.line })
	if i < 0 {
		i, w.rows = len(w.rows), append(w.rows, &wideRow{door: door, step: s})
	}
	return w.rows[i]
}

func (row *wideRow) add(site int, cold bool, took cost, err error) {
	switch {
	case err != nil:
		row.failure = cmp.Or(row.failure, err)
	case cold:
		row.cold[site] = took.wall
	default:
		row.warm[site], row.cpu[site] = append(row.warm[site], took.wall), append(row.cpu[site], took.cpu)
	}
}

type timings [2][]time.Duration

func (t timings) medians() (small, large time.Duration, ratio float64) {
	small, _ = percentiles(t[0])
	large, _ = percentiles(t[1])
	return small, large, float64(large) / float64(small)
}

// cells are the medians and their ratio, with tabs between.
func (t timings) cells() string {
	small, large, ratio := t.medians()
	if small == 0 {
		return "-\t-\t-"
	}
	return fmt.Sprintf("%s\t%s\t%.2fx", brief(small), brief(large), ratio)
}

func (w *wideResults) tables() string {
	var text strings.Builder
	fmt.Fprintf(&text, "\nA site of %d agents beside one of %d. Warm times are medians; a cold time is the first after a start from the disk.\n", w.sizes[0], w.sizes[1])
	fmt.Fprintf(&text, "CPU is Agora's and PostgreSQL's. The goal of %dx leaves out steps marked ~, which match or sum up more on a larger site.\n", wideGoal)
	for _, door := range []string{starting, overHTTP, goClient, overMCP, commandLine, pages} {
		fmt.Fprintf(&text, "\n%s\n", door)
		lines := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		_, _ = fmt.Fprintln(lines, "  small\tlarge\tratio\tCPU small\tCPU large\tratio\tcold small\tcold large\t")
		for _, row := range w.rows {
			if row.door == door && row.failure == nil {
				_, _ = fmt.Fprintf(lines, "  %s\t%s\t%s\t%s\t%s\n", row.warm.cells(), row.cpu.cells(), brief(row.cold[0]), brief(row.cold[1]), row.name)
			}
		}
		_ = lines.Flush() // to memory
	}
	return text.String()
}

// verdict names the steps that miss the goal, and the operations and tools that no step timed.
func (w *wideResults) verdict(tools []string) string {
	untimed := map[string]bool{}
	for pattern := range contract.Load().Operations {
		untimed[pattern] = true
	}
	for _, tool := range tools {
		untimed["tool "+tool] = true
	}
	var missed strings.Builder
	var met, metInCPU, judged int
	for _, row := range w.rows {
		if row.failure != nil {
			continue
		}
		delete(untimed, row.verb+" "+row.target)
		if row.operation != nil {
			delete(untimed, row.operation.Pattern)
		}
		if row.broad {
			continue
		}
		judged++
		if small, large, _ := row.cpu.medians(); large <= wideGoal*small {
			metInCPU++
		}
		if small, large, ratio := row.warm.medians(); ratio > wideGoal {
			fmt.Fprintf(&missed, "  %.2fx, from %s to %s: %s, %s\n", ratio, brief(small), brief(large), row.door, row.name)
		} else {
			met++
		}
	}
	return fmt.Sprintf("Within %dx: %d of %d steps, and %d by CPU\n%sNot timed: %s",
		wideGoal, met, judged, metInCPU, &missed, cmp.Or(strings.Join(slices.Sorted(maps.Keys(untimed)), ", "), "no operation and no tool"))
}

func (w *wideResults) failures() (err error) {
	for _, row := range w.rows {
		if row.failure != nil {
			err = errors.Join(err, fmt.Errorf("%s, %s: %w", row.door, row.name, row.failure))
		}
	}
	return err
}
