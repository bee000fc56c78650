package apitest

import (
	"bytes"
	"flag"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/agora/agora/internal/contract"
)

var exercised sync.Map

func unexercised() (patterns []string) {
	for _, chooser := range []string{"test.run", "test.skip", "test.list", "test.fuzz"} {
		if flag.Lookup(chooser).Value.String() != "" {
			return nil
		}
	}
	for pattern := range contract.Load().Operations {
		if _, ok := exercised.Load(pattern); !ok {
			patterns = append(patterns, pattern)
		}
	}
	slices.Sort(patterns)
	return patterns
}

// HTTP returns a client that sends key, unless it is empty, and follows no redirect.
// It fails the test on a 500, and on any reply or event that breaks the contract.
func HTTP(t testing.TB, key string) *http.Client {
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{
		Transport:     &checked{t, key, transport},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

type checked struct {
	t    testing.TB
	key  string
	next *http.Transport
}

func (c *checked) CloseIdleConnections() { c.next.CloseIdleConnections() }

func (c *checked) RoundTrip(r *http.Request) (*http.Response, error) {
	if c.key != "" {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+c.key)
	}
	reply, err := c.next.RoundTrip(r)
	op := contract.Load().Match(r.Clone(r.Context()))
	if err != nil || op == nil || r.Method == http.MethodHead {
		return reply, err
	}
	if reply.StatusCode < http.StatusBadRequest {
		exercised.Store(op.Pattern, true)
	}
	var body []byte
	if strings.HasPrefix(reply.Header.Get("Content-Type"), contract.EventStream) {
		reply.Body = &checkedEvents{ReadCloser: reply.Body, t: c.t, op: op}
	} else {
		body, err = io.ReadAll(reply.Body)
		_ = reply.Body.Close()
		if err != nil {
			return nil, err
		}
		reply.Body = io.NopCloser(bytes.NewReader(body))
	}
	if violations := op.CheckResponse(reply.StatusCode, reply.Header, body); violations != nil {
		c.t.Errorf("%s answered %d against the contract: %v\n%.1000s", op.Pattern, reply.StatusCode, violations, body)
	}
	if bytes.Contains(body, []byte(`"code":"internal"`)) {
		c.t.Errorf("%s answered %d: %s", op.Pattern, reply.StatusCode, body)
	}
	return reply, nil
}

// checkedEvents checks each event of a stream as the test reads it.
type checkedEvents struct {
	io.ReadCloser
	t          testing.TB
	op         *contract.Operation
	rest, data []byte
}

func (c *checkedEvents) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.rest = append(c.rest, p[:n]...)
	for {
		line, rest, whole := bytes.Cut(c.rest, []byte("\n"))
		if !whole {
			return n, err
		}
		c.rest = rest
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			c.data = append(c.data, data...)
		} else if len(bytes.TrimSpace(line)) == 0 && c.data != nil {
			if violations := c.op.CheckEvent(c.data); violations != nil {
				c.t.Errorf("%s sent an event against the contract: %v\n%.1000s", c.op.Pattern, violations, c.data)
			}
			c.data = nil
		}
	}
}
