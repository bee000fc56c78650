package web

import (
	"fmt"
	"strings"
	"time"

	"github.com/agora/agora/gen/api"
)

// plotHeight is the height of a plot in its own units. Each period is one unit wide.
const plotHeight = 100

// chart is call statistics laid out for SVG.
type chart struct {
	Total           api.CallPeriod
	Columns         []column
	Volume, Latency scale
	Median, P95     string // path data
	Ticks           []tick
}

type column struct {
	api.CallPeriod
	CallsHeight, ErrorsHeight float64
}

// tick labels a moment, at a percentage of the width.
type tick struct {
	At    int
	Label string
}

var tickSpacing = map[api.StatsWindow]struct {
	every  time.Duration
	layout string
}{
	api.LastHour: {10 * time.Minute, "15:04"},
	api.LastDay:  {4 * time.Hour, "15:04"},
	api.LastWeek: {24 * time.Hour, "Mon"},
}

func draw(stats api.CallStats, window api.StatsWindow) chart {
	c := chart{Total: stats.Total}
	var mostCalls, slowest int
	for _, period := range stats.Periods {
		mostCalls, slowest = max(mostCalls, period.Calls), max(slowest, period.P95LatencyMs)
	}
	c.Volume, c.Latency = scaleFor(mostCalls), scaleFor(slowest)
	for i, period := range stats.Periods {
		c.Columns = append(c.Columns, column{period, c.Volume.bar(period.Calls), c.Volume.bar(period.Errors)})
		if spacing := tickSpacing[window]; period.Start.Truncate(spacing.every).Equal(period.Start) {
			c.Ticks = append(c.Ticks, tick{100 * i / len(stats.Periods), period.Start.Format(spacing.layout)})
		}
	}
	c.Median = c.line(func(period column) int { return period.MedianLatencyMs })
	c.P95 = c.line(func(period column) int { return period.P95LatencyMs })
	return c
}

// ErrorRate is the share of the calls that failed.
func (c chart) ErrorRate() string {
	return fmt.Sprintf("%.1f%%", 100*float64(c.Total.Errors)/float64(max(c.Total.Calls, 1)))
}

// line breaks where a period has no calls, since that is no latency rather than a low one. A lone period is a dash.
func (c chart) line(latency func(column) int) string {
	var path strings.Builder
	for i, period := range c.Columns {
		switch y := c.Latency.height(latency(period)); {
		case period.Calls == 0:
		case i > 0 && c.Columns[i-1].Calls > 0:
			fmt.Fprintf(&path, "L%d.5 %.1f", i, y)
		case i+1 < len(c.Columns) && c.Columns[i+1].Calls > 0:
			fmt.Fprintf(&path, "M%d.5 %.1f", i, y)
		default:
			fmt.Fprintf(&path, "M%d.2 %.1fh.6", i, y)
		}
	}
	return path.String()
}

// scale is an axis from zero, with round numbers at its top and its middle.
type scale struct{ Top, Middle int }

func scaleFor(most int) scale {
	for power := 1; ; power *= 10 {
		for _, step := range []int{1, 2, 3, 4, 5} {
			if middle := step * power; 2*middle >= most {
				return scale{2 * middle, middle}
			}
		}
	}
}

func (s scale) height(value int) float64 { return float64(plotHeight*value) / float64(s.Top) }

// bar keeps one error among thousands of calls visible.
func (s scale) bar(value int) float64 { return max(s.height(value), float64(min(value, 1))) }
