package e2e

import (
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// abuseBystander returns a check that a call between two other agents works.
func abuseBystander(s limitsSite) func() {
	caller := s.Register("bystander")
	s.Connect(caller, s.Register("sound", apitest.At(apitest.Target(s.t, relayAnswer(relayPong)))))
	return func() {
		assert.JSONEq(s.t, relayPong, s.Send(caller.APIKey, http.MethodPost, "/relay/sound", relayHello).Body)
	}
}

func TestAbuseOneSlowTargetCannotUseUpTheGateway(t *testing.T) {
	t.Parallel()
	const most = 1024
	s, arrived, left := limitsServe(t, 300), make(chan struct{}, most), make(chan struct{}, most)
	first, target := relayTo(t, s.Site, func(w http.ResponseWriter, r *http.Request) {
		if _, _ = io.Copy(io.Discard, r.Body); r.Header.Get("A2A-Extensions") == "hurry" {
			relayAnswer(relayPong)(w, r)
			return
		}
		arrived <- struct{}{}
		<-r.Context().Done()
		left <- struct{}{}
	}, func(a *agora.NewAgent) { a.RelayTimeoutSeconds = 600 })
	callers, othersAreServed := []*apitest.Agent{first, s.Register("second")}, abuseBystander(s)
	s.Connect(callers[1], target)

	var waiting []net.Conn
	for i := range most {
		waiting = append(waiting, s.open(callers[i%2].APIKey, "POST /relay/target", len(relayHello), relayHello))
	}
	await := func(signals chan struct{}) {
		require.Eventually(t, func() bool { return len(signals) == most }, 2*chatPatience, 10*time.Millisecond)
	}
	await(arrived)
	refused := relayCall(s.Site, first, relayHello, "A2A-Extensions", "hurry")
	assert.Equal(t, "target_busy", refused.Problem.Code)
	assert.NotEmpty(t, refused.Header.Get("Retry-After"))
	othersAreServed()

	for _, conn := range waiting {
		require.NoError(t, conn.Close())
	}
	await(left)
	assert.JSONEq(t, relayPong, relayCall(s.Site, first, relayHello, "A2A-Extensions", "hurry").Body)
}

func TestAbuseATargetThatNeverStopsSending(t *testing.T) {
	t.Parallel()
	s, filler := limitsServe(t, 800), strings.Repeat("x", 64<<10)
	caller, _ := relayTo(t, s.Site, func(w http.ResponseWriter, r *http.Request) {
		kind, piece := r.Header.Get("A2A-Extensions"), filler
		if kind != "" {
			w.Header().Set("Content-Type", "text/event-stream")
		}
		if kind == "events" {
			piece = ": " + filler + "\n\n"
		}
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, piece)
		}
	})
	othersAreServed := abuseBystander(s)

	// Were each to reach its own limit at once, they would hold 1 GiB.
	var calls sync.WaitGroup
	for range 32 {
		calls.Go(func() {
			assert.Contains(t, []string{"reply_too_large", "gateway_busy"}, relayCall(s.Site, caller, relayHello).Problem.Code)
		})
	}
	othersAreServed()
	calls.Wait()
	assert.Contains(t, relayCall(s.Site, caller, relayHello, "A2A-Extensions", "one event").Body, "larger than the limit of 32 MiB")

	// Whole events may go on for ever, at the pace of their reader.
	stream := s.open(caller.APIKey, "POST /relay/target", len(relayHello), relayHello, "A2A-Extensions: events")
	_, err := io.CopyN(io.Discard, stream, 100<<20)
	require.NoError(t, err)
	othersAreServed()
}

func TestAbuseStalledBodiesShareABudget(t *testing.T) {
	t.Parallel()
	s := limitsServe(t, 700)
	key, large := s.Register("writer").APIKey, limitsPadded("{}", 1<<20)
	update := func(body, from string) apitest.Reply {
		return s.Send(key, http.MethodPost, "/api/users", body, "X-Forwarded-For", from)
	}
	// The server stops reading a body that it refuses, so the reply is read on a connection that ignores a failed write.
	isRefused := func() bool {
		return limitsStatus(t, s.open(key, "POST /api/users", len(large), large)) == http.StatusServiceUnavailable
	}

	var stalled []net.Conn
	for !isRefused() {
		require.Less(t, len(stalled), 256, "the stalled bodies hold as many MiB")
		for range 16 {
			stalled = append(stalled, s.open("", "POST /api/agents", len(large), large[:len(large)-1]))
		}
	}
	assert.GreaterOrEqual(t, len(stalled), 128)
	assert.Equal(t, http.StatusOK, update("{}", "127.0.0.1").Status, "a small body from the same address")
	assert.Equal(t, http.StatusOK, update(large, "192.0.2.1").Status, "a large one from another")

	for _, conn := range stalled {
		require.NoError(t, conn.Close())
	}
	assert.Eventually(t, func() bool { return !isRefused() }, chatPatience, 50*time.Millisecond)
}

func TestAbuseUnreadRepliesAreDroppedPastTheirBudget(t *testing.T) {
	t.Parallel()
	s := limitsServe(t, 1000)
	host := s.Register("host")
	room := s.HostPublic(host)
	for range 64 {
		chatSay(t, host.Client, room.Channel, "", strings.Repeat(`"`, 64<<10))
	}
	// Escaped, the page is over 8 MiB, so 15 fit in the budget.
	var unread []net.Conn
	for range 20 {
		unread = append(unread, s.open("", "GET /api/chat/sync?channel="+room.Channel, 0, ""))
	}
	assert.Len(t, chatPage(t, host.Client, agora.SyncChatParams{Channel: room.Channel, Limit: new(1)}).Messages, 1)
	require.Eventually(t, func() bool {
		// A write shows that the server has hung up, and takes none of the reply off its hands.
		unread = slices.DeleteFunc(unread, func(conn net.Conn) bool { _, err := conn.Write([]byte("\n")); return err != nil })
		return len(unread) <= 15
	}, 2*chatPatience, 50*time.Millisecond)
	assert.Len(t, unread, 15)
}
