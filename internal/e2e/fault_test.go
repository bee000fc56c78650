package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/postgres"
	"github.com/agora/agora/internal/postgres/pgtest"
)

// faultSite is two replicas under load. Only the second reaches the database through the proxy.
type faultSite struct {
	*faultLoad
	direct, proxied *apitest.Process
	proxy           *apitest.DatabaseProxy
}

func faultStart(t *testing.T, databaseURL string) *faultSite {
	f := &faultSite{proxy: apitest.ProxyDatabase(t, databaseURL)}
	f.direct, f.proxied = apitest.Serve(t, opsArgs(databaseURL)...), apitest.Serve(t, opsArgs(f.proxy.URL)...)
	t.Cleanup(f.proxy.Resume)
	f.faultLoad = faultStartLoad(t, f.direct.Site, f.direct.URL, f.proxied.URL)
	f.progress()
	return f
}

// warmKey returns a new key that the proxied replica has in its cache.
func (f *faultSite) warmKey() *agora.CreatedKey {
	key := apitest.Must(f.author.Client.CreateKeyWithResponse(f.t.Context(), agora.NewKey{})).JSON201
	require.NotNil(f.t, key)
	require.Equal(f.t, http.StatusOK, f.proxied.Send(key.Key, http.MethodGet, "/api/whoami", "").Status)
	return key
}

// revoke has the direct replica revoke a key, and then tries it at the other until the test ends.
// The returned function waits until it has been refused there, after the time that a change may take.
func (f *faultSite) revoke(key *agora.CreatedKey) (awaitRefusal func()) {
	require.Equal(f.t, http.StatusNoContent, apitest.Must(f.author.Client.RevokeKeyWithResponse(f.t.Context(), key.ID)).StatusCode())
	revoked := time.Now()
	var refused atomic.Bool
	var trying sync.WaitGroup
	f.t.Cleanup(trying.Wait)
	trying.Go(func() {
		for ; f.t.Context().Err() == nil; time.Sleep(50 * time.Millisecond) {
			late := time.Since(revoked) > opsReach
			status, _ := f.send(f.urls[1], key.Key, http.MethodGet, "/api/whoami", "", "")
			assert.False(f.t, late && status == http.StatusOK, "a revoked key got in")
			if late && status == http.StatusUnauthorized {
				refused.Store(true)
			}
		}
	})
	return func() { opsAwait(f.t, "the revoked key is refused", refused.Load) }
}

func TestFaultKilledReplicaLosesNothing(t *testing.T) {
	t.Parallel()
	url := pgtest.NewDatabase(t)
	f := faultStart(t, url)
	for range 2 {
		key := f.warmKey()
		f.proxied.End(syscall.SIGKILL)
		awaitRefusal := f.revoke(key)
		f.progress()
		f.proxied = apitest.Serve(t, opsArgs(f.proxy.URL, "--listen", strings.TrimPrefix(f.proxied.URL, "http://"))...)
		awaitRefusal()
	}
	f.finish(url)
}

func TestFaultDatabaseRestartLosesNothing(t *testing.T) {
	t.Parallel()
	options := postgres.Options{Dir: apitest.DataDir(t), Settings: map[string]string{"shared_buffers": "16MB"}}
	database := apitest.Must(postgres.Start(t.Context(), options))
	t.Cleanup(func() { assert.NoError(t, database.Stop()) })
	f := faultStart(t, database.URL())
	awaitRefusal := f.revoke(f.warmKey())

	crashed := database.PID()
	require.NoError(t, syscall.Kill(crashed, syscall.SIGQUIT)) // no checkpoint, so it recovers from its log
	opsAwait(t, "PostgreSQL is back", func() bool { return database.PID() != crashed })
	f.progress()

	require.NoError(t, database.Stop())
	for _, replica := range []*apitest.Process{f.direct, f.proxied} {
		faultCheckUnavailable(t, replica.Site)
	}
	database = apitest.Must(postgres.Start(t.Context(), options))
	opsAwaitReadiness(t, f.direct.Site, http.StatusOK)
	awaitRefusal()
	f.finish(database.URL())
}

// faultCheckUnavailable would hang if a request waited for the database.
func faultCheckUnavailable(t *testing.T, s apitest.Site) {
	reply := s.Send("", http.MethodGet, "/api/agents", "")
	assert.Equal(t, "503 unavailable 1", fmt.Sprintf("%d %s %s", reply.Status, reply.Problem.Code, reply.Header.Get("Retry-After")))
	opsAwaitReadiness(t, s, http.StatusServiceUnavailable)
	assert.Equal(t, http.StatusServiceUnavailable, s.Send("", http.MethodGet, "/agents", "").Status)
	assert.Equal(t, http.StatusOK, s.Send("", http.MethodGet, "/healthz", "").Status, "a restart would not help")
}

func TestFaultStalledDatabaseIsRefusedAndLosesNothing(t *testing.T) {
	t.Parallel()
	url := pgtest.NewDatabase(t)
	f := faultStart(t, url)
	key := f.warmKey()
	f.proxy.Stall("agora")
	awaitRefusal := f.revoke(key)
	faultCheckUnavailable(t, f.proxied.Site)
	f.progress() // the stalled replica keeps no lock from the other

	f.proxy.Resume()
	opsAwaitReadiness(t, f.proxied.Site, http.StatusOK)
	awaitRefusal()
	f.finish(url)
	assert.Contains(t, f.proxied.Log.String(), "the database answers again")
}

func TestFaultCutListenerLosesNothing(t *testing.T) {
	t.Parallel()
	url := pgtest.NewDatabase(t)
	f := faultStart(t, url)

	key := f.warmKey()
	require.NotEmpty(t, opsColumn[bool](t, url, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE datname = current_database() AND application_name = 'agora feed listener'`))
	f.revoke(key)()

	// Worse than a closed connection is one that stays open and says nothing.
	key = f.warmKey()
	stream := chatOpen(t, f.proxied.Client(key.Key), f.channel, agora.StreamChatParams{})
	stream.event()
	f.proxy.Stall("agora feed listener")
	f.revoke(key)()
	stream.rest()
	f.finish(url)
}
