package agora_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
)

// script stands in for the network. It gives its replies in turn, and then repeats the last.
type script struct {
	replies  []reply
	requests []*http.Request
	bodies   []string
}

type reply struct {
	status           int
	body, retryAfter string
	err              error
}

func (s *script) Do(r *http.Request) (*http.Response, error) {
	next := s.replies[min(len(s.requests), len(s.replies)-1)]
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body)
	}
	s.requests, s.bodies = append(s.requests, r), append(s.bodies, string(body))
	if next.err != nil {
		return nil, next.err
	}
	return &http.Response{StatusCode: next.status, Header: http.Header{"Retry-After": {next.retryAfter}}, Body: io.NopCloser(strings.NewReader(next.body))}, nil
}

func scripted(t *testing.T, replies ...reply) (*agora.Client, *script) {
	t.Helper()
	network := &script{replies: replies}
	client, err := agora.New("http://127.0.0.1/agora", "oag_key", agora.WithHTTPClient(network))
	require.NoError(t, err)
	return client, network
}

var ok = reply{status: http.StatusOK, body: "{}"}

func TestImportsNothingOfTheServer(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", ".").Output()
	require.NoError(t, err)
	require.Contains(t, string(out), "agora/clients/go")
	for path := range strings.FieldsSeq(string(out)) {
		assert.Regexp(t, `^github.com/(agora/agora/clients/go$|oapi-codegen/runtime|apapsch/go-jsonmerge|google/uuid|golang-jwt/jwt|tmaxmax/go-sse)`, path)
	}
}

func TestNewTakesValuesAsTheyAreSaved(t *testing.T) {
	network := &script{replies: []reply{ok}}
	client, err := agora.New(" http://127.0.0.1/agora/\n", "\uFEFFoag_key\r\n", agora.WithHTTPClient(network))
	require.NoError(t, err)
	_, err = client.Whoami(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "http://127.0.0.1/agora/api/whoami", network.requests[0].URL.String())
	assert.Equal(t, "Bearer oag_key", network.requests[0].Header.Get("Authorization"))

	for _, bad := range []string{"", "localhost:8080", "127.0.0.1:8080", "ftp://127.0.0.1", "http://", "http://127.0.0.1?x=1"} {
		_, err := agora.New(bad, "")
		assert.ErrorContains(t, err, "must look like", bad)
	}
}

func TestKeyGoesOnlyToAgora(t *testing.T) {
	for url, sent := range map[string]bool{
		"http://127.0.0.1/agora/relay/x": true, "http://127.0.0.1/agora-two/": false,
		"http://127.0.0.1:81/agora/": false, "https://127.0.0.1/agora/": false, "http://127.0.0.2/agora/": false,
	} {
		client, network := scripted(t, ok)
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
		request.RequestURI = ""
		response, err := client.HTTPClient().Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, sent, network.requests[0].Header.Get("Authorization") != "", url)
	}
}

func TestRedirectIsAnError(t *testing.T) {
	server := httptest.NewServer(http.RedirectHandler("/elsewhere", http.StatusMovedPermanently))
	defer server.Close()
	_, _, err := agora.Register(t.Context(), server.URL, agora.NewAgent{Name: "a", Slug: "abc"})
	assert.ErrorContains(t, err, "points to /elsewhere")
}

func TestErrorsAreTyped(t *testing.T) {
	client, _ := scripted(t, reply{status: 404, body: `{"error":"Agent not found","code":"agent_not_found","hint":"Search."}`}, reply{status: 500, body: "<html>"})
	_, err := client.GetAgent(t.Context(), "nobody")
	require.EqualError(t, err, "Agent not found (404 agent_not_found); Search.")
	require.ErrorIs(t, err, agora.ErrNotFound)
	require.NotErrorIs(t, err, agora.ErrForbidden)
	assert.Equal(t, "agent_not_found", agora.ErrorCode(err))

	_, err = client.GetAgentWithResponse(t.Context(), "nobody")
	var foreign *agora.Error
	require.ErrorAs(t, err, &foreign)
	assert.Equal(t, []any{500, "", "<html>"}, []any{foreign.Status, foreign.Code, string(foreign.Body)})
}

func TestOnlySafeRequestsAreRepeated(t *testing.T) {
	undialed, broken := reply{err: &net.OpError{Op: "dial", Err: errors.New("refused")}}, reply{err: io.ErrUnexpectedEOF}
	for name, c := range map[string]struct {
		first              reply
		get, post, withKey int
	}{
		"429":      {reply{status: 429}, 2, 2, 2},
		"undialed": {undialed, 2, 2, 2},
		"503":      {reply{status: 503, retryAfter: "1"}, 2, 1, 2},
		"504":      {reply{status: 504}, 2, 1, 2},
		"broken":   {broken, 2, 1, 2},
		"500":      {reply{status: 500}, 1, 1, 1},
		"400":      {reply{status: 400}, 1, 1, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, network := scripted(t, c.first, ok)
			_, _ = client.Whoami(t.Context())
			assert.Len(t, network.requests, c.get, "GET after %s", name)

			client, network = scripted(t, c.first, ok)
			_, _ = client.CreateKey(t.Context(), agora.NewKey{Name: "laptop"})
			assert.Len(t, network.requests, c.post, "POST after %s", name)
			assert.JSONEq(t, `{"name":"laptop"}`, network.bodies[c.post-1])

			client, network = scripted(t, c.first, ok)
			_, _ = client.SendChat(t.Context(), nil, agora.NewChatMessage{Channel: "c", Content: "hello"})
			require.Len(t, network.requests, c.withKey, "chat after %s", name)
			assert.NotEmpty(t, network.requests[0].Header.Get("Idempotency-Key"))
			assert.Equal(t, network.requests[0].Header, network.requests[c.withKey-1].Header)
		})
	}
}

func TestRetryAfter(t *testing.T) {
	for header, c := range map[string]struct {
		deadline, waits time.Duration
		succeeds        bool
	}{
		"12":                            {time.Hour, 12 * time.Second, true},
		"Sat, 01 Jan 2000 00:00:30 GMT": {time.Hour, 30 * time.Second, true}, // synctest's clock starts that midnight
		"soon":                          {time.Hour, 0, true},
		"20":                            {10 * time.Second, 0, false},
		"3600":                          {2 * time.Hour, 0, false},
		"99999999999999999999":          {time.Hour, 0, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, _ := scripted(t, reply{status: 429, retryAfter: header}, ok)
			ctx, cancel := context.WithTimeout(t.Context(), c.deadline)
			defer cancel()
			began := time.Now()
			_, err := client.Whoami(ctx)
			assert.Equal(t, c.succeeds, err == nil, header)
			assert.Equal(t, !c.succeeds, errors.Is(err, agora.ErrRateLimited), header)
			assert.WithinRange(t, time.Now(), began.Add(c.waits), began.Add(c.waits+client.Retry.Backoff), header)
		})
	}
}

func TestAttemptsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, network := scripted(t, reply{status: 503})
		_, err := client.Whoami(t.Context())
		require.ErrorIs(t, err, agora.ErrUnavailable)
		assert.Len(t, network.requests, 4)

		client.Retry = agora.Retry{}
		_, _ = client.Whoami(t.Context())
		assert.Len(t, network.requests, 5)
	})
}
