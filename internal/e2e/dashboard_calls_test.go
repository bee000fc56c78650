package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// dashboardLogCalls logs calls of some time ago. The nth takes n ms, and every tenth fails.
func dashboardLogCalls(t *testing.T, s *apitest.Server, from, to *apitest.Agent, count int, at time.Time) {
	t.Helper()
	_, err := s.DB().Exec(t.Context(), `
		INSERT INTO calls (id, caller_id, target_id, status, latency_ms, method, trust_level)
		SELECT (lpad(to_hex($4::bigint), 12, '0') || '70008' || lpad(to_hex(n), 15, '0'))::uuid, $1, $2,
			CASE WHEN n % 10 = 0 THEN 502 ELSE 200 END, n, 'SendMessage', 'connected'
		FROM generate_series(1, $3::integer) n`, from.ID, to.ID, count, at.UnixMilli())
	require.NoError(t, err)
}

func TestDashboardShowsRelayedCalls(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	target := apitest.Target(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(`{"jsonrpc":"2.0","id":1,"result":{}}`))
	})
	ann := s.SignIn("ann@example.com", s.Register("translator", apitest.At(target)))
	called := s.Send(s.Register("planner").APIKey, http.MethodPost, "/relay/translator", `{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"message":{"messageId":"1","role":"ROLE_USER","parts":[{"text":"Bonjour"}]}}}`, "A2A-Version", "1.0")
	require.Equal(t, http.StatusOK, called.Status, called.Body)

	require.EventuallyWithT(t, func(t *assert.CollectT) {
		listed := apitest.Must(ann.Client.ListOwnedCallsWithResponse(ctx, "translator", nil)).JSON200.Calls
		require.Len(t, listed, 1)
		assert.Equal(t, "planner", listed[0].CallerSlug)
	}, 10*time.Second, 50*time.Millisecond)
	assert.Equal(t, 1, apitest.Must(ann.Client.GetCallStatsWithResponse(ctx, "translator", nil)).JSON200.Total.Calls)
}

func TestDashboardCallStats(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	translator, planner, now := s.Register("translator"), s.Register("planner"), time.Now()
	ann := s.SignIn("ann@example.com", translator)
	stats := func(window agora.StatsWindow, direction agora.CallDirection) *agora.CallStats {
		return apitest.Must(ann.Client.GetCallStatsWithResponse(t.Context(), "translator", &agora.GetCallStatsParams{Window: &window, Direction: &direction})).JSON200
	}
	boundary := now.UTC().Truncate(time.Hour).Add(-3 * time.Hour)
	dashboardLogCalls(t, s, planner, translator, 100, boundary)
	dashboardLogCalls(t, s, translator, planner, 7, boundary.Add(-time.Millisecond))
	dashboardLogCalls(t, s, planner, translator, 6000, now.Add(-72*time.Hour))

	assert.Zero(t, stats(agora.LastHour, agora.AllCalls).Total.Calls)
	assert.Equal(t, 7, stats(agora.LastDay, agora.CallsMade).Total.Calls)
	assert.Equal(t, 100, stats(agora.LastDay, agora.CallsReceived).Total.Calls)
	day := stats(agora.LastDay, agora.AllCalls)
	assert.Len(t, day.Periods, 24)
	assert.Contains(t, day.Periods, agora.CallPeriod{Start: boundary, Calls: 100, Errors: 10, MedianLatencyMs: 50, P95LatencyMs: 95})
	assert.Contains(t, day.Periods, agora.CallPeriod{Start: boundary.Add(-time.Hour), Calls: 7, MedianLatencyMs: 4, P95LatencyMs: 7})
	assert.False(t, day.Total.Capped)

	week := stats(agora.LastWeek, agora.CallsReceived).Total
	assert.Equal(t, 5100, week.Calls)
	assert.True(t, week.Capped)

	dashboardLogCalls(t, s, translator, translator, 3, now)
	for _, direction := range []agora.CallDirection{agora.AllCalls, agora.CallsMade, agora.CallsReceived} {
		assert.Equal(t, 3, stats(agora.LastHour, direction).Total.Calls, "a call to itself counts once")
	}
}
