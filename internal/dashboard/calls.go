package dashboard

import (
	"cmp"
	"context"
	"time"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/store"
)

// callsPerPeriod is how many of a period's latest calls are read, which bounds the cost for the busiest agent.
const callsPerPeriod = 5000

var windows = map[api.StatsWindow]struct {
	periods int
	length  time.Duration
}{
	api.LastHour: {30, 2 * time.Minute},
	api.LastDay:  {24, time.Hour},
	api.LastWeek: {28, 6 * time.Hour},
}

// ListCalls returns a page of an owned agent's calls.
func (s *Service) ListCalls(ctx context.Context, by actor.Actor, ref string, query api.ListCallsParams) (api.CallList, error) {
	as, err := s.readAs(ctx, by, ref)
	if err != nil {
		return api.CallList{}, err
	}
	return s.Calls.List(ctx, as, query)
}

// CallStats sums up an owned agent's calls, period by period. The last period is the present one.
func (s *Service) CallStats(ctx context.Context, by actor.Actor, ref string, query api.GetCallStatsParams) (api.CallStats, error) {
	agent, err := s.Registry.Controlled(ctx, by, ref)
	if err != nil {
		return api.CallStats{}, err
	}
	window, ok := windows[cmp.Or(query.Window, api.LastDay)]
	if !ok {
		return api.CallStats{}, fault.Field("window", "must be hour, day or week")
	}
	start := time.Now().UTC().Truncate(window.length).Add(window.length * time.Duration(1-window.periods))
	stats := api.CallStats{PeriodSeconds: int(window.length.Seconds()), Total: api.CallPeriod{Start: start}}
	bounds := []uuid.UUID{store.FirstIDAt(start)}
	for range window.periods {
		stats.Periods = append(stats.Periods, api.CallPeriod{Start: start})
		start = start.Add(window.length)
		bounds = append(bounds, store.FirstIDAt(start))
	}
	rows, err := s.Store.CallStats(ctx, db.CallStatsParams{
		AgentID: agent.ID, Bounds: bounds, Most: callsPerPeriod, Made: query.Direction != api.CallsReceived, Received: query.Direction != api.CallsMade,
	})
	for _, row := range rows {
		period := &stats.Total
		if row.Period > 0 {
			period = &stats.Periods[row.Period-1]
			period.Capped = row.Calls == callsPerPeriod
			stats.Total.Capped = stats.Total.Capped || period.Capped
		}
		period.Calls, period.Errors, period.MedianLatencyMs, period.P95LatencyMs = row.Calls, row.Errors, row.MedianMs, row.P95Ms
	}
	return stats, err
}
