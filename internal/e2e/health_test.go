package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
)

func healthCheck(t *testing.T, s *apitest.Server) *agora.HealthReport {
	t.Helper()
	reply := apitest.Must(s.Client("").CheckHealthWithResponse(t.Context()))
	require.NotNil(t, reply.JSON200, "%s", reply.Body)
	return reply.JSON200
}

func TestHealthJudgesByWhatAnswers(t *testing.T) {
	t.Parallel()
	s, host := apitest.Start(t), newCardsHost(t)
	closed := httptest.NewServer(nil)
	closed.Close()
	postOnly := func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			http.NotFound(w, r)
			return
		}
		relayAnswer(`{"jsonrpc":"2.0","id":1,"error":{"code":-32001,"message":"No task"}}`)(w, r)
	}
	want := map[*apitest.Agent]agora.HealthStatus{}
	for url, status := range map[string]agora.HealthStatus{
		host.route("/ok", cardsStatus(http.StatusOK)):                  "online",
		host.route("/405", cardsStatus(http.StatusMethodNotAllowed)):   "online",
		host.route("/401", cardsStatus(http.StatusUnauthorized)):       "online",
		host.route("/post-only", postOnly):                             "online",
		host.route("/503", cardsStatus(http.StatusServiceUnavailable)): "offline",
		host.route("/moved", cardsRedirect("/ok")):                     "offline",
		host.URL + "/gone": "offline",
		closed.URL:         "offline",
		"":                 "unknown",
	} {
		want[s.Register(fmt.Sprint("agent-", len(want)), apitest.At(url))] = status
	}
	assert.Equal(t, agora.HealthSummary{Online: 4, Unknown: 5}, healthCheck(t, s).Summary)
	report := healthCheck(t, s)
	assert.Equal(t, agora.HealthSummary{Online: 4, Offline: 4, Unknown: 1}, report.Summary)
	assert.Equal(t, 9, report.Checked)
	for agent, status := range want {
		assert.Equal(t, status, cardsOwnView(t, agent).HealthStatus, agent.URL)
	}
}

func TestHealthForgivesOneMiss(t *testing.T) {
	t.Parallel()
	s, host := apitest.Start(t), newCardsHost(t)
	agent := s.Register("flaky", apitest.At(host.URL+"/rpc"))
	for i, step := range []struct {
		answer int
		status agora.HealthStatus
	}{{200, "online"}, {502, "online"}, {200, "online"}, {502, "online"}, {502, "offline"}, {200, "online"}} {
		host.route("/rpc", cardsStatus(step.answer))
		healthCheck(t, s)
		assert.Equal(t, step.status, cardsOwnView(t, agent).HealthStatus, "step %d", i)
	}
	assert.EqualValues(t, "unknown", cardsUpdate(t, agent, agora.AgentUpdate{URL: new(host.URL + "/new")}).HealthStatus)
}

func TestHealthOfAnInboxIsItsLatestCheckIn(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	agent := s.Register("laptop")
	for ago, status := range map[time.Duration]agora.HealthStatus{14 * time.Minute: "online", 16 * time.Minute: "offline"} {
		apitest.Must(s.DB().Exec(t.Context(), "UPDATE agents SET health_status = 'online', last_seen_at = now() - $1::interval", ago))
		healthCheck(t, s)
		assert.Equal(t, status, cardsOwnView(t, agent).HealthStatus)
	}
}

func TestHealthLearnsWhichVersionsWork(t *testing.T) {
	t.Parallel()
	s, host := apitest.Start(t), newCardsHost(t)
	current := s.Register("current", apitest.At(host.route("/v1", a2asrv.NewJSONRPCHandler(apitest.EchoAgent()).ServeHTTP)))
	old := s.Register("old", apitest.At(host.route("/v0", a2av0.NewJSONRPCHandler(apitest.EchoAgent()).ServeHTTP)))
	stated := s.Register("stated", apitest.At(host.URL+"/v0"), func(a *agora.NewAgent) { a.A2AVersion = agora.A2AVersion10 })
	assert.Len(t, cardsServed(t, s, old).SupportedInterfaces, 2)

	healthCheck(t, s)
	for agent, version := range map[*apitest.Agent]string{current: "1.0", old: "0.3", stated: "1.0"} {
		listed := cardsServed(t, s, agent).SupportedInterfaces
		require.Len(t, listed, 1, agent.Slug)
		assert.Equal(t, version, listed[0].ProtocolVersion, agent.Slug)
	}
}

func TestHealthRunsOnItsOwnWithBoundedConcurrency(t *testing.T) {
	t.Parallel()
	host, release := newCardsHost(t), make(chan struct{})
	var inFlight atomic.Int32
	url := host.route("/rpc", func(_ http.ResponseWriter, r *http.Request) {
		assert.LessOrEqual(t, inFlight.Add(1), int32(3))
		defer inFlight.Add(-1)
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})
	idle := apitest.Start(t, func(config *app.Config) { config.HealthInterval = 0 })
	for i := range 10 {
		idle.Register(fmt.Sprint("agent-", i), apitest.At(url))
	}
	apitest.Must(idle.DB().Exec(t.Context(), "UPDATE agents SET created_at = created_at - interval '1 hour'"))
	s := idle.Replica(func(config *app.Config) { config.HealthInterval, config.HealthConcurrency = time.Minute, 3 })

	require.Eventually(t, func() bool { return inFlight.Load() == 3 }, 20*time.Second, 10*time.Millisecond)
	close(release)
	require.Eventually(t, func() bool {
		return apitest.Must(s.Client("").ListAgentsWithResponse(t.Context(), &agora.ListAgentsParams{Status: new(agora.HealthStatus("online"))})).JSON200.Total == 10
	}, 20*time.Second, 20*time.Millisecond)
}

func TestHealthCheckIsGuarded(t *testing.T) {
	t.Parallel()
	const path = "/api/cron/health-check"
	open := apitest.Start(t)
	for _, header := range []string{"X-Forwarded-For", "Forwarded", "X-Real-IP", "Origin"} {
		assert.Equal(t, http.StatusUnauthorized, open.Send("", http.MethodGet, path, "", header, "127.0.0.1").Status, header)
	}
	guarded := open.Replica(func(config *app.Config) { config.CronSecret = "the-cron-secret\n" })
	for key, status := range map[string]int{"": 401, "the-cron-secre": 401, open.Register("agent").APIKey: 401, "the-cron-secret": 200} {
		assert.Equal(t, status, guarded.Send(key, http.MethodGet, path, "").Status, key)
	}
}

func TestHealthTrackRecordComesFromTheLatestCalls(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	caller, target := relayTo(t, s.Site, relayAnswer(relayPong))
	assert.Equal(t, &agora.TrackRecord{}, cardsOwnView(t, target).TrackRecord)

	// Oldest first: 500 failures that are out of the window, then 199 calls given up, 200 failures and 600 successes.
	apitest.Must(s.DB().Exec(t.Context(), `INSERT INTO calls
		SELECT lpad(to_hex(n), 32, '0')::uuid, $1, $1, CASE WHEN n > 899 THEN 200 WHEN n BETWEEN 501 AND 699 THEN 499 ELSE 502 END, 40, 'SendMessage', 'connected'
		FROM generate_series(1, 1499) n`, target.ID))
	require.Equal(t, http.StatusOK, relayCall(s.Site, caller, relayHello).Status)
	require.Eventually(t, func() bool { return cardsOwnView(t, target).TrackRecord.DistinctCallers == 2 }, 20*time.Second, 20*time.Millisecond)

	record := cardsOwnView(t, target).TrackRecord
	assert.Equal(t, []int{1000, 40}, []int{record.Calls, *record.MedianLatencyMs})
	assert.InDelta(t, 601.0/801, *record.SuccessRate, 1e-9)
	assert.WithinDuration(t, time.Now(), *record.LastCalledAt, time.Hour)
}
