package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/postgres/pgtest"
)

func TestOpsSIGTERMFailsReadinessAndServesOnForTheDelay(t *testing.T) {
	t.Parallel()
	p := apitest.Serve(t, opsArgs(pgtest.NewDatabase(t), "--drain-delay", "1h")...)
	t.Cleanup(func() { p.End(syscall.SIGKILL) })
	opsAwaitReadiness(t, p.Site, http.StatusOK)
	p.Signal(syscall.SIGTERM)
	opsAwaitReadiness(t, p.Site, http.StatusServiceUnavailable)

	assert.Equal(t, "shutting_down", p.Send("", http.MethodGet, "/readyz", "").Problem.Code)
	served := apitest.Must(p.Register("late").Client.WhoamiWithResponse(t.Context()))
	assert.NotNil(t, served.JSON200)
	assert.True(t, served.HTTPResponse.Close, "each connection is retired with a reply")
	assert.Equal(t, -1, p.End(syscall.SIGTERM), "a second signal ends it at once")
}

func TestOpsSIGTERMDrainsCallsClosesStreamsAndFlushes(t *testing.T) {
	t.Parallel()
	url := pgtest.NewDatabase(t)
	p := apitest.Serve(t, opsArgs(url)...)
	arrived, release := make(chan struct{}), make(chan struct{})
	caller, _ := relayTo(t, p.Site, func(w http.ResponseWriter, _ *http.Request) {
		close(arrived)
		select {
		case <-release:
		case <-t.Context().Done():
		}
		_, _ = io.WriteString(w, relayPong)
	})
	stream := chatOpen(t, caller.Client, p.Host(caller).Channel, agora.StreamChatParams{})
	stream.event()
	var calling sync.WaitGroup
	calling.Go(func() { assert.Equal(t, relayPong, relayCall(p.Site, caller, relayHello).Body) })
	<-arrived

	p.Signal(syscall.SIGTERM)
	assert.Empty(t, stream.rest())
	close(release)
	calling.Wait()
	assert.Zero(t, p.Wait())
	assert.Equal(t, []int{http.StatusOK}, opsColumn[int](t, url, `SELECT status FROM calls`))
	assert.Equal(t, []int{1}, opsColumn[int](t, url, `SELECT count(last_used_at) FROM api_keys JOIN agents ON agents.id = agent_id WHERE slug = 'caller'`))
}

// opsNginx balances over the replicas with the settings of docs/deployment.md, and returns its URL.
// It hangs up in place of its own 502 page, so that every reply is Agora's and is held to the contract.
func opsNginx(t *testing.T, replicas []*apitest.Process) string {
	free := apitest.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	require.NoError(t, free.Close())
	var servers strings.Builder
	for _, replica := range replicas {
		fmt.Fprintf(&servers, "server %s max_fails=0;", strings.TrimPrefix(replica.URL, "http://"))
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, `
		daemon off; master_process off; pid pid; events {}
		http {
			access_log off;
			client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
			upstream agora { %s keepalive 64; }
			server {
				listen %s;
				location / { proxy_pass http://agora; proxy_http_version 1.1; proxy_set_header Connection ""; }
				error_page 502 = @hang_up;
				location @hang_up { return 444; }
			}
		}`, &servers, free.Addr()), 0o600))
	nginx, log := exec.Command("nginx", "-e", "stderr", "-p", dir, "-c", "nginx.conf"), &apitest.Log{}
	nginx.Stderr = log
	require.NoError(t, nginx.Start(), "this test needs nginx")
	t.Cleanup(func() {
		_ = nginx.Process.Kill()
		if _ = nginx.Wait(); t.Failed() {
			t.Logf("log of nginx:\n%s", log)
		}
	})
	opsAwait(t, "nginx listens", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", free.Addr().String())
		return err == nil && conn.Close() == nil
	})
	return "http://" + free.Addr().String()
}

func TestOpsRollingRestartBehindNginxLosesNothing(t *testing.T) {
	t.Parallel()
	url := pgtest.NewDatabase(t)
	replicas := apitest.ServeTogether(t, 2, opsArgs(url, "--drain-delay", "1s")...)
	load := faultStartLoad(t, replicas[0].Site, opsNginx(t, replicas))
	for _, replica := range replicas {
		load.progress()
		require.Zero(t, replica.End(syscall.SIGTERM))
		apitest.Serve(t, opsArgs(url, "--listen", strings.TrimPrefix(replica.URL, "http://"))...)
	}
	load.finish(url)

	// Closing a listener resets the connections that the kernel has queued, and nginx repeats no POST.
	// So a write can fail in that instant, but none is cut off once it has begun.
	assert.LessOrEqual(t, len(load.failed), len(replicas)*load.writers, "%v", load.failed)
	for _, write := range faultWrites {
		if stored := opsColumn[string](t, url, write.stored); !write.repeatable {
			for _, name := range load.failed {
				assert.NotContains(t, stored, name)
			}
		}
	}
}
