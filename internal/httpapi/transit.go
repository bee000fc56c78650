package httpapi

import (
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
)

// These bound the memory that callers can pin by sending or reading slowly. Each process counts its own.
const (
	smallBody = 64 << 10 // is not counted
	// Past sharedBytes only a network that holds little gets more, so a few cannot crowd out the rest.
	sharedBytes = 128 << 20
	littleBytes = 8 << 20
	bytesInAll  = 256 << 20

	replyPatience = time.Minute
)

var errNoRoom = fault.New(fault.Unavailable, "server_busy", "Too many large bodies are in transit").WithRetry(time.Second)

var inTransit = transit{byNetwork: map[string]int{}}

// transit counts the bytes of large requests and replies that are on their way.
type transit struct {
	mu        sync.Mutex
	bytes     int
	byNetwork map[string]int
}

func (t *transit) take(network string, n int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.bytes+n > bytesInAll || t.bytes+n > sharedBytes && t.byNetwork[network]+n > littleBytes {
		return false
	}
	t.bytes += n
	t.byNetwork[network] += n
	return true
}

func (t *transit) giveBack(network string, n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.bytes -= n
	if t.byNetwork[network] -= n; t.byNetwork[network] == 0 {
		delete(t.byNetwork, network)
	}
}

// meter counts the bodies of an endpoint's requests and replies.
func meter(next Endpoint) Endpoint {
	return func(w http.ResponseWriter, r *http.Request, by actor.Actor) error {
		m := &metered{ResponseWriter: w, ReadCloser: r.Body, by: by}
		defer func() {
			if m.held > 0 {
				inTransit.giveBack(by.Network(), m.held)
			}
		}()
		// A copy, since net/http looks at its own request's body to see whether the connection can be used again.
		r = r.WithContext(r.Context())
		r.Body = m
		if o, ok := w.(*observed); ok {
			o.request = r // on which the pages' own mux sets the route
		}
		return next(m, r, by)
	}
}

// metered is one request's body, and its reply.
type metered struct {
	http.ResponseWriter
	io.ReadCloser
	by         actor.Actor
	read, held int
}

func (m *metered) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	if m.read += n; m.read > smallBody {
		if !inTransit.take(m.by.Network(), n) {
			return 0, errNoRoom
		}
		m.held += n
	}
	return n, err
}

func (m *metered) Write(p []byte) (int, error) {
	if len(p) > smallBody {
		if network := m.by.Network(); inTransit.take(network, len(p)) {
			defer inTransit.giveBack(network, len(p))
			m.allow(replyPatience)
		} else {
			defer crowded.admit(len(p), m.allow)()
		}
	}
	return m.ResponseWriter.Write(p)
}

func (m *metered) allow(patience time.Duration) {
	_ = http.NewResponseController(m.ResponseWriter).SetWriteDeadline(time.Now().Add(patience)) // an in-process caller has no deadline
}

// Flush is for libraries that look for an http.Flusher.
func (m *metered) Flush() { _ = m.FlushError() }

func (m *metered) FlushError() error { return http.NewResponseController(m.ResponseWriter).Flush() }

func (m *metered) Unwrap() http.ResponseWriter { return m.ResponseWriter }
