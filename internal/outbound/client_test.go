package outbound

import (
	"context"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type peer struct {
	*httptest.Server
	client      *Client
	connections atomic.Int32
}

func (p *peer) post(ctx context.Context, t *testing.T, body string, silence time.Duration) (Reply, error) {
	to, err := NewEndpoint(p.URL + "/a2a?x=1")
	require.NoError(t, err)
	return p.client.Do(ctx, &Post{To: to, Body: []byte(body), Header: []Field{{"X-Test", "yes"}}, Silence: silence})
}

// overEachProtocol runs test against a peer that speaks HTTP/1.1 in the clear, over TLS, and HTTP/2.
func overEachProtocol(t *testing.T, handler http.HandlerFunc, test func(t *testing.T, p *peer)) {
	for _, name := range []string{"http", "https", "h2"} {
		t.Run(name, func(t *testing.T) {
			p := &peer{Server: httptest.NewUnstartedServer(handler)}
			p.Config.ConnState = func(_ net.Conn, state http.ConnState) {
				if state == http.StateNew {
					p.connections.Add(1)
				}
			}
			roots := x509.NewCertPool()
			if p.EnableHTTP2 = name == "h2"; name == "http" {
				p.Start()
			} else {
				p.StartTLS()
				roots.AddCert(p.Certificate())
			}
			defer p.Close()
			p.client = NewGuard(Policy{Ranges: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}, Roots: roots}).NewClient()
			defer p.client.Close()
			test(t, p)
		})
	}
}

func TestClientPostsAndKeepsItsConnection(t *testing.T) {
	overEachProtocol(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = io.WriteString(w, r.Proto+r.RequestURI+r.Header.Get("X-Test")+string(body))
	}, func(t *testing.T, p *peer) {
		proto, connections := "HTTP/1.1", 1
		if p.EnableHTTP2 {
			proto, connections = "HTTP/2.0", 2 // the first only learns the protocol
		}
		for _, body := range []string{"small", strings.Repeat("large", 1<<19), ""} {
			reply, err := p.post(t.Context(), t, body, time.Minute)
			require.NoError(t, err)
			got, err := io.ReadAll(reply)
			require.NoError(t, err)
			require.NoError(t, reply.Close())
			assert.True(t, string(got) == proto+"/a2a?x=1yes"+body, "%.50s", got)
		}
		assert.EqualValues(t, connections, p.connections.Load())
	})
}

func TestClientStreamsUntilCancelledOrSilent(t *testing.T) {
	left := make(chan bool)
	overEachProtocol(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, "first")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
		left <- true
	}, func(t *testing.T, p *peer) {
		for _, cancels := range []bool{true, false} {
			ctx, cancel := context.WithCancel(t.Context())
			reply, err := p.post(ctx, t, "{}", time.Second)
			require.NoError(t, err)
			_, err = io.ReadFull(reply, make([]byte, len("first")))
			require.NoError(t, err)
			if cancels {
				cancel()
			}
			_, err = io.ReadAll(reply)
			if require.Error(t, err); !cancels {
				assert.ErrorIs(t, err, ErrSilent)
			}
			require.NoError(t, reply.Close())
			<-left
			cancel()
		}
	})
}

func TestClientChecksTheAddressAndCertificateAsItDials(t *testing.T) {
	overEachProtocol(t, func(http.ResponseWriter, *http.Request) { t.Error("a call got through") }, func(t *testing.T, p *peer) {
		policy := p.client.pool.guard.policy
		p.client = NewGuard(Policy{Roots: policy.Roots}).NewClient()
		_, err := p.post(t.Context(), t, "{}", time.Minute)
		require.ErrorIs(t, err, ErrPrivateAddress)
		assert.Zero(t, p.connections.Load())

		if p.TLS != nil {
			p.client = NewGuard(Policy{Ranges: policy.Ranges, Roots: x509.NewCertPool()}).NewClient()
			_, err = p.post(t.Context(), t, "{}", time.Minute)
			assert.ErrorAs(t, err, new(x509.UnknownAuthorityError))
		}
	})
}

// A reply that is cut short must not pass for a whole one, whatever its framing.
func TestClientReportsABrokenBody(t *testing.T) {
	overEachProtocol(t, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); len(body) > 0 {
			w.Header().Set("Content-Length", string(body))
		}
		_, _ = io.WriteString(w, "half")
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}, func(t *testing.T, p *peer) {
		for _, length := range []string{"", "8", "1000000"} {
			reply, err := p.post(t.Context(), t, length, time.Minute)
			if err == nil {
				_, err = io.ReadAll(reply)
				require.NoError(t, reply.Close())
			}
			assert.Error(t, err, "Content-Length %q", length)
		}
	})
}
