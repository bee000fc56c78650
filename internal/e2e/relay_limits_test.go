package e2e

import (
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
	"github.com/agora/agora/internal/registry"
)

// relayFlood makes calls in parallel, spread over the sites, and returns how many were admitted.
func relayFlood(t *testing.T, from *apitest.Agent, calls int, sites ...apitest.Site) int {
	var made, admitted atomic.Int32
	var callers sync.WaitGroup
	for i := range 24 {
		client := sites[i%len(sites)].Client(from.APIKey)
		callers.Go(func() {
			for int(made.Add(1)) <= calls {
				switch status := apitest.Must(client.CallAgentWithResponse(t.Context(), "target", nil, agora.RPCRequest{Method: "SendMessage"})).StatusCode(); status {
				case http.StatusOK:
					admitted.Add(1)
				default:
					assert.Equal(t, http.StatusTooManyRequests, status)
				}
			}
		})
	}
	callers.Wait()
	return int(admitted.Load())
}

func relayTiers(t *testing.T, s *apitest.Server) map[agora.TrustLevel]*apitest.Agent {
	connected, _ := relayTo(t, s.Site, relayAnswer(relayPong))
	verified := s.Register("verified")
	s.Admin(func(a *app.Admin) error {
		return a.SetStanding(t.Context(), "verified", registry.Standing{Verified: new(true)})
	})
	return map[agora.TrustLevel]*apitest.Agent{agora.TrustConnected: connected, agora.TrustVerified: verified, agora.TrustUnverified: s.Register("stranger")}
}

func TestRelayAdmitsExactlyTheMinuteLimit(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	callers := relayTiers(t, s)
	for level, limit := range map[agora.TrustLevel]int{agora.TrustUnverified: 5, agora.TrustVerified: 30, agora.TrustConnected: 600} {
		assert.Equal(t, limit, relayFlood(t, callers[level], limit+60, s.Site), level)
		refusal := relayCall(s.Site, callers[level], relayHello)
		assert.Equal(t, level, refusal.Problem.TrustLevel)
		assert.Equal(t, strconv.Itoa(limit), refusal.Header.Get("X-RateLimit-Limit"))
		assert.Equal(t, "0", refusal.Header.Get("X-RateLimit-Remaining"))
		assert.InDelta(t, 35, apitest.Must(strconv.Atoi(refusal.Header.Get("Retry-After"))), 25)
	}
	assert.Equal(t, 5, relayFlood(t, s.Register("another"), 9, s.Site), "each pair has its own count")
}

func TestRelayAdmitsExactlyTheDayLimit(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	callers, conn := relayTiers(t, s), s.DB()
	for level, limit := range map[agora.TrustLevel]int{agora.TrustUnverified: 100, agora.TrustVerified: 5000, agora.TrustConnected: 50_000} {
		apitest.Must(conn.Exec(t.Context(), `INSERT INTO quotas (caller_id, target_id, day_ends, day_used)
			SELECT $1, id, now() + interval '2 hours', $2 FROM agents WHERE slug = 'target'`, callers[level].ID, limit-3))
		assert.Equal(t, 3, relayFlood(t, callers[level], 30, s.Site), level)
		refusal := relayCall(s.Site, callers[level], relayHello)
		assert.Contains(t, refusal.Problem.Message, strconv.Itoa(limit)+" calls a day")
		assert.InDelta(t, 7200, apitest.Must(strconv.Atoi(refusal.Header.Get("Retry-After"))), 60)
	}

	apitest.Must(conn.Exec(t.Context(), `UPDATE quotas SET day_ends = now(), minute_ends = now()`))
	assert.Equal(t, 5, relayFlood(t, callers[agora.TrustUnverified], 9, s.Replica().Site), "new windows open")
}

func TestRelayLimitFollowsTheTrustLevel(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	_, target := relayTo(t, s.Site, relayAnswer(relayPong))
	caller := s.Register("newcomer")
	require.Equal(t, 5, relayFlood(t, caller, 7, s.Site))

	connection := s.Connect(caller, target)
	assert.Equal(t, "594", relayCall(s.Site, caller, relayHello).Header.Get("X-RateLimit-Remaining"))

	require.Equal(t, http.StatusNoContent, apitest.Must(target.Client.DeleteConnectionWithResponse(t.Context(), connection.ID)).StatusCode())
	assert.Zero(t, relayFlood(t, caller, 7, s.Site), "calls reserved while connected are not spent afterwards")
}

func TestRelayLimitHoldsAcrossReplicasAndRestarts(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	caller, _ := relayTo(t, s.Site, relayAnswer(relayPong))
	leaving := s.Replica()
	require.Equal(t, 7, relayFlood(t, caller, 7, leaving.Site))
	require.NoError(t, leaving.App.Stop())
	var used, logged int
	require.NoError(t, s.DB().QueryRow(t.Context(), `SELECT day_used, (SELECT count(*) FROM calls) FROM quotas`).Scan(&used, &logged))
	assert.Equal(t, []int{7, 7}, []int{used, logged}, "a clean stop gives back what it reserved, and flushes the log")

	admitted := 7 + relayFlood(t, caller, 700, s.Site, s.Replica().Site, s.Replica().Site)
	assert.LessOrEqual(t, admitted, 600)
	assert.GreaterOrEqual(t, admitted, 540)
}

func TestRelayDataAndLimitsSurviveKill(t *testing.T) {
	t.Parallel()
	args := []string{"--data-dir", apitest.DataDir(t), "--allow-targets", "127.0.0.1"}
	first := apitest.Serve(t, args...)
	caller, _ := relayTo(t, first.Site, relayAnswer(`{"result":{"task":{"id":"t1","status":{}}}}`))
	stranger := first.Register("stranger")
	require.Equal(t, 100, relayFlood(t, caller, 100, first.Site))
	require.Equal(t, 3, relayFlood(t, stranger, 3, first.Site))
	first.End(syscall.SIGKILL)

	second := apitest.Serve(t, args...)
	assert.Contains(t, relayCall(second.Site, caller, `{"method":"GetTask","params":{"id":"t1"}}`).Body, "t1")
	assert.Equal(t, 2, relayFlood(t, stranger, 9, second.Site))
	admitted := 101 + relayFlood(t, caller, 600, second.Site)
	assert.LessOrEqual(t, admitted, 600)
	assert.GreaterOrEqual(t, admitted, 540)
	assert.Zero(t, second.End(syscall.SIGTERM))
	assert.NotContains(t, first.Log.String()+second.Log.String(), "oag_")
}
