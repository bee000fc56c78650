package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/postgres/pgtest"
)

// limitsSite is a real process with the abuse limits on. It takes X-Forwarded-For, so a test can come from several addresses.
type limitsSite struct {
	*apitest.Process
	t *testing.T
}

// limitsServe fails the test if the process ever holds more than mostMiB.
func limitsServe(t *testing.T, mostMiB uint64) limitsSite {
	p := apitest.Serve(t, "--database-url", pgtest.NewDatabase(t), "--secret", apitest.Secret,
		"--allow-targets", "127.0.0.1", "--trusted-proxies", "127.0.0.1", "--health-interval", "0")
	t.Cleanup(func() {
		t.Logf("peak memory: %d MiB", p.PeakMemory()>>20)
		assert.LessOrEqual(t, p.PeakMemory()>>20, mostMiB, "peak memory in MiB")
	})
	return limitsSite{p, t}
}

// open starts a request on a connection of its own, and reads nothing. Its body is length bytes, of which it sends start.
func (s limitsSite) open(key, request string, length int, start string, headers ...string) net.Conn {
	conn := apitest.Must(new(net.Dialer).DialContext(s.t.Context(), "tcp", strings.TrimPrefix(s.URL, "http://")))
	s.t.Cleanup(func() { _ = conn.Close() })
	head := append([]string{request + " HTTP/1.1", "Host: agora", "Authorization: Bearer " + key, fmt.Sprint("Content-Length: ", length)}, headers...)
	_, _ = io.WriteString(conn, strings.Join(head, "\r\n")+"\r\n\r\n"+start) // the server may hang up before it has read it all
	return conn
}

func limitsStatus(t *testing.T, conn net.Conn) int {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // closing conn ends it
	require.NoError(t, err)
	return response.StatusCode
}

func limitsPadded(text string, size int) string { return text + strings.Repeat(" ", size-len(text)) }

func TestLimitsOfSizeHoldToTheByte(t *testing.T) {
	t.Parallel()
	s, host := limitsServe(t, 500), newCardsHost(t)
	caller, _ := relayTo(t, s.Site, func(w http.ResponseWriter, r *http.Request) {
		size := len(relayPong)
		_, _ = fmt.Sscan(r.Header.Get("A2A-Extensions"), &size)
		relayAnswer(limitsPadded(relayPong, size))(w, r)
	})
	s.Connect(caller, s.Register("inbox"))
	room := s.Host(caller)
	send := func(request, body string) apitest.Reply {
		method, path, _ := strings.Cut(request, " ")
		return s.Send(caller.APIKey, method, path, body)
	}
	post := parsedAs[struct{ ID string }](t, send("POST /api/communities/general/posts", `{"title":"Hello"}`).Body)
	padded := func(request, body string) func(int) apitest.Reply {
		return func(size int) apitest.Reply { return send(request, limitsPadded(body, size)) }
	}
	// Letters of two bytes, since the contract can count only characters.
	text := func(request, body string) func(int) apitest.Reply {
		return func(size int) apitest.Reply {
			return send(request, fmt.Sprintf(body, strings.Repeat("é", size/2)+strings.Repeat("e", size%2)))
		}
	}
	counted := func(request, body string) func(int) apitest.Reply {
		return func(n int) apitest.Reply {
			return send(strings.ReplaceAll(request, "<n>", fmt.Sprint(n)), strings.ReplaceAll(body, "<n>", fmt.Sprint(n)))
		}
	}
	for _, limit := range []struct {
		value         int
		refusal, says string
		try           func(size int) apitest.Reply
	}{
		{1 << 20, "413 body_too_large", "1 MiB", padded("POST /api/keys", "{}")},
		{1 << 20, "413 body_too_large", "1 MiB", padded("POST /a2a", relayHello)},
		{16 << 20, "413 body_too_large", "16 MiB", padded("POST /relay/target", relayHello)},
		{1 << 20, "413 body_too_large", "1 MiB", padded("POST /relay/inbox", `{"jsonrpc":"2.0","id":1,"method":"ListTasks","params":{}}`)},
		{32 << 20, "502 reply_too_large", "32 MiB", func(size int) apitest.Reply {
			return relayCall(s.Site, caller, relayHello, "A2A-Extensions", fmt.Sprint(size))
		}},
		{512 << 10, "422 card_too_large", "512 KiB", func(size int) apitest.Reply {
			return send("POST /api/agents", fmt.Sprintf(`{"card_url":%q}`, host.route("/card.json", cardsFile(limitsPadded(`{"name":"Large","url":"/rpc"}`, size)))))
		}},
		{64 << 10, "400 content_too_large", "65536", text("POST /api/chat/send", `{"channel":"`+room.Channel+`","content":"%s"}`)},
		{64 << 10, "400 content_too_large", "65536", text("POST /api/sessions/"+room.Channel+"/announce", `{"content":"%s"}`)},
		{64 << 10, "400 invalid_request", "65536", text("POST /api/communities/general/posts", `{"title":"Long","body":"%s"}`)},
		{16 << 10, "400 invalid_request", "16384", text("POST /api/posts/"+post.ID+"/comments", `{"body":"%s"}`)},
		{999, "400 invalid_request", "999", counted("POST /api/sessions", `{"name":"Full","invites":<n>}`)},
		{50, "400 invalid_request", "50", counted("GET /api/agents?limit=<n>", "")},
		{200, "400 invalid_request", "200", counted("GET /api/connections?limit=<n>", "")},
		{1000, "400 invalid_request", "1000", counted("GET /api/chat/sync?channel=invites&limit=<n>", "")},
	} {
		fits, past := limit.try(limit.value), limit.try(limit.value+1)
		assert.Less(t, fits.Status, http.StatusMultipleChoices, "%s: %.200s", limit.says, fits.Body)
		assert.Equal(t, limit.refusal, fmt.Sprint(past.Status, " ", past.Problem.Code), limit.says)
		assert.Contains(t, past.Problem.Reason, limit.says)
	}

	header := func(size int) int {
		return limitsStatus(t, s.open(strings.Repeat("x", size), "GET /healthz", 0, ""))
	}
	assert.Equal(t, http.StatusOK, header(63<<10))
	assert.Equal(t, http.StatusRequestHeaderFieldsTooLarge, header(69<<10), "net/http allows 4 KiB more")
	headers := func(count int) int {
		return limitsStatus(t, s.open("", "GET /healthz", 0, "", slices.Repeat([]string{"A: b"}, count-3)...)) // open adds 3
	}
	assert.Equal(t, http.StatusOK, headers(500))
	assert.Equal(t, http.StatusRequestHeaderFieldsTooLarge, headers(501))
	for _, request := range []string{"POST /api/keys", "POST /relay/target", "POST /mcp", "POST /register"} {
		assert.Equal(t, http.StatusRequestEntityTooLarge, limitsStatus(t, s.open(caller.APIKey, request, 1<<40, "")), "%s waits for no body", request)
	}
}

// Other tests count registrations, wrong API keys, mails, invites and the writes of chat and the forum.
func TestLimitsOfRateAdmitTheirCountAndThenSayWhenToReturn(t *testing.T) {
	t.Parallel()
	s := limitsServe(t, 200)
	key := s.Register("busy").APIKey
	for _, limit := range []struct {
		count              int
		period             time.Duration
		key, request, body string
	}{
		{300, time.Hour, key, "POST /api/sessions", `{"name":"Room"}`},
		{300, time.Hour, key, "POST /api/connections", `{"target_agent_id":"` + s.Register("sought").ID.String() + `"}`},
		{600, time.Hour, "", "POST /api/challenges/psi", ""},
		{600, time.Hour, key, "POST /api/users", `{"username":"Busy"}`},
		{600, time.Hour, key, "PUT /api/agents/busy", `{"name":"Busy"}`},
		{600, time.Hour, key, "POST /api/keys", "{}"},
		{60, time.Minute, "", "POST /api/sign-in", `{"token":"wrong"}`},
		{120, time.Minute, "s_0.wrong", "GET /api/chat/sync?channel=invites", ""},
		{60, time.Minute, "wrong", "GET /api/cron/health-check", ""},
	} {
		method, path, _ := strings.Cut(limit.request, " ")
		started, admitted := time.Now(), 0
		for {
			reply := s.Send(limit.key, method, path, limit.body, "X-Forwarded-For", "192.0.2.1")
			if reply.Status == http.StatusTooManyRequests {
				assert.Contains(t, reply.Problem.Reason, fmt.Sprint("the limit is ", limit.count), limit.request)
				assert.NotEmpty(t, reply.Header.Get("Retry-After"), limit.request)
				break
			}
			admitted++
			require.LessOrEqual(t, admitted, limit.count+int(time.Since(started)*time.Duration(limit.count)/limit.period), limit.request)
		}
		assert.GreaterOrEqual(t, admitted, limit.count, limit.request)
	}
}

func TestLimitsOfOpenStreamsAndLongPolls(t *testing.T) {
	t.Parallel()
	s := limitsServe(t, 300)
	busy, other := s.Register("busy").APIKey, s.Register("other").APIKey
	const stream = "GET /api/chat/ws/invites"
	var last net.Conn
	for range 2000 {
		last = s.open(busy, stream, 0, "")
		require.Equal(t, http.StatusOK, limitsStatus(t, last))
	}
	assert.Contains(t, s.Send(busy, http.MethodGet, "/api/chat/sync?channel=invites&wait=1", "").Problem.Reason, "the limit is 2000")
	assert.Equal(t, http.StatusTooManyRequests, limitsStatus(t, s.open(busy, stream, 0, "")))
	assert.Equal(t, http.StatusOK, limitsStatus(t, s.open(other, stream, 0, "")))
	require.NoError(t, last.Close())
	assert.Eventually(t, func() bool { return limitsStatus(t, s.open(busy, stream, 0, "")) == http.StatusOK }, chatPatience, 10*time.Millisecond)

	// Whichever poll arrives last is refused, and the others wait.
	replies := make(chan string, 257)
	for range cap(replies) {
		conn := s.open(busy, "GET /api/inbox?wait=60", 0, "")
		go func() {
			status, _ := io.ReadAll(io.LimitReader(conn, int64(len("HTTP/1.1 429"))))
			replies <- string(status)
		}()
	}
	assert.Equal(t, "HTTP/1.1 429", <-replies)
	assert.Equal(t, http.StatusOK, s.Send(busy, http.MethodGet, "/api/inbox", "").Status, "a check that does not wait is not counted")
	assert.Empty(t, replies)
}
