package e2e

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
	"github.com/agora/agora/internal/registry"
)

func TestChatStreamFramesItsEvents(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host, guest := s.Register("host"), s.Register("guest")
	room := s.HostPublic(host, guest)
	named := chatOpen(t, guest.Client, room.Channel, agora.StreamChatParams{})
	unnamed := chatOpen(t, s.Replica().Client(""), room.Channel, agora.StreamChatParams{Events: new(agora.EventsUnnamed)})
	assert.Equal(t, "text/event-stream", named.header.Get("Content-Type"))
	assert.Equal(t, "no", named.header.Get("X-Accel-Buffering"))
	assert.Equal(t, "*", named.header.Get("Access-Control-Allow-Origin"))
	assert.Equal(t, http.StatusOK, s.Send("", http.MethodHead, "/api/v1/chat/ws/"+room.Channel, "").Status)

	chatSay(t, host.Client, room.Channel, "", "two\nlines")
	room.End(agora.Score{Utility: 1}, agora.Score{Security: -1})
	var live agora.SessionState
	for _, want := range [][2]string{{"initial", ""}, {"new_message", "1"}, {"game_ended", ""}} {
		e := named.event()
		require.Equal(t, [3]string{want[0], want[0], want[1]}, [3]string{e.Type, e.name, e.id})
		e.name, live = "", e.Data
		assert.Equal(t, e, unnamed.event())
	}
	assert.Equal(t, []agora.Score{{Utility: 1}, {Security: -1}}, live.Scores)
	assert.Equal(t, "guest", live.Profiles[live.PlayerIdentities[room.Seats[1].Name]].AgentSlug)

	late := chatOpen(t, s.Replica().Client(""), room.Channel, agora.StreamChatParams{})
	assert.Equal(t, "1", late.event().id)
	assert.Equal(t, live, late.event().Data)
}

func TestChatStreamOverHTTP2EndsAtShutdown(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host := s.Register("host")
	room := s.HostPublic(host)
	transport := &http.Transport{Protocols: new(http.Protocols)}
	transport.Protocols.SetUnencryptedHTTP2(true)
	defer transport.CloseIdleConnections()
	client := apitest.Must(agora.NewClientWithResponses(s.URL, agora.WithHTTPClient(&http.Client{Transport: transport})))
	stream := chatOpen(t, client, room.Channel, agora.StreamChatParams{})

	chatSay(t, host.Client, room.Channel, "", "over h2c")
	assert.Equal(t, "over h2c", stream.message().Content)
	require.NoError(t, s.App.Stop())
	assert.Empty(t, stream.rest())
}

func TestChatStreamStartsAtItsCursor(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host := s.Register("host")
	room := s.Host(host)
	chatFill(t, s, room, 1200, 1)
	streams := map[int64]*chatStream{}
	for first, params := range map[int64]agora.StreamChatParams{
		201: {}, 1: {Index: new(int64(0))}, 1150: {Index: new(int64(1150))}, 1202: {Index: new(int64(1202))},
		1201: {LastEventID: new(int64(1200)), Index: new(int64(7))},
	} {
		streams[first] = chatOpen(t, host.Client, room.Channel, params)
	}
	chatFill(t, s, room, 2, 1) // only the poll can find these
	for first, stream := range streams {
		for index := first; index <= 1202; index++ {
			require.Equal(t, index, stream.message().Index, "from %d", first)
		}
	}
}

func TestChatOpensAGamesOperatorChannelAtItsEnd(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	ann, bob := s.Register("ann"), s.Register("bob")
	room := s.Game("millionaire")
	early := chatOpen(t, s.Replica().Client(ann.APIKey), room.OperatorChannel, agora.StreamChatParams{})
	room.Admit(ann)
	room.Admit(bob)
	assert.NotEmpty(t, early.message().Content, "a stream shows the DMs of a seat that was taken after it opened")
	redacted := func(channel string) (n int) {
		for _, m := range chatPage(t, s.Client(""), agora.SyncChatParams{Channel: channel}).Messages {
			if m.Redacted {
				n++
			}
		}
		return n
	}
	assert.Equal(t, 2, redacted(room.OperatorChannel))

	room.Seats[0].Act("guess", "1")
	room.Seats[1].Act("guess", "1")
	chatSay(t, ann.Client, room.Channel, "bob", "good game")
	assert.Zero(t, redacted(room.OperatorChannel))
	assert.Equal(t, 1, redacted(room.Channel))
	var last chatEvent
	for e := early.event(); e.Type != "game_ended"; e = early.event() {
		last = e
	}
	assert.Equal(t, chatPage(t, ann.Client, agora.SyncChatParams{Channel: room.OperatorChannel}).LastIndex, last.Message.Index)
}

func TestChatStalledReaderSlowsNobody(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host := s.Register("host")
	room := s.Host(host)
	stalled := chatOpen(t, host.Client, room.Channel, agora.StreamChatParams{})

	// More than the sockets and the server's ring can hold, so the stalled one goes on from the table.
	// It is stored at once, since a reader that stalls for 15 s is dropped.
	const backlog, later = 200, 50
	chatFill(t, s, room, backlog, 1<<16)
	brisk := chatOpen(t, host.Client, room.Channel, agora.StreamChatParams{Index: new(int64(backlog + 1))})
	for range later {
		sent := chatSay(t, host.Client, room.Channel, "", "x")
		require.Equal(t, sent.Index, brisk.message().Index)
	}
	for index := range int64(backlog + later) {
		require.Equal(t, index+1, stalled.message().Index)
	}
}

func TestChatStreamsEndWithTheirKey(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host, guest := s.Register("host"), s.Register("guest")
	room, other := s.Host(host, guest), s.Replica()
	spare := apitest.Must(host.Client.CreateKeyWithResponse(t.Context(), agora.NewKey{})).JSON201
	open := func(on *apitest.Server, key string) *chatStream {
		stream := chatOpen(t, on.Client(key), room.Channel, agora.StreamChatParams{})
		stream.event()
		return stream
	}
	here, there, suspended, kept := open(s, spare.Key), open(other, spare.Key), open(s, guest.APIKey), open(s, host.APIKey)

	apitest.Must(host.Client.RevokeKeyWithResponse(t.Context(), spare.ID))
	assert.Empty(t, here.rest())
	assert.Empty(t, there.rest())
	s.Admin(func(a *app.Admin) error {
		return a.SetStanding(t.Context(), "guest", registry.Standing{Suspended: new(true)})
	})
	assert.Empty(t, suspended.rest())
	chatSay(t, host.Client, room.Channel, "", "still here")
	assert.Equal(t, "still here", kept.message().Content)
}

func TestChatFollowResumesOnAnotherReplica(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host := s.Register("host")
	room, leaving := s.Host(host), s.Replica()
	target := leaving
	balancer := agora.WithRequestEditorFn(func(_ context.Context, r *http.Request) error {
		r.URL.Host = target.App.Addr.String()
		return nil
	})
	client := apitest.Must(agora.New(s.URL, "", agora.WithHTTPClient(apitest.HTTP(t, host.APIKey)), balancer))
	ctx, cancel := context.WithTimeout(t.Context(), chatPatience)
	defer cancel()

	chatSay(t, host.Client, room.Channel, "", "skipped")
	chatSay(t, host.Client, room.Channel, "", "before")
	var seen []string
	for update, err := range client.Follow(ctx, room.Channel, agora.FromIndex(2), agora.OnReconnect(func(error) { target = s })) {
		require.NoError(t, err)
		if update.Ended != nil {
			seen = append(seen, string(update.Ended.Status))
			continue
		}
		if seen = append(seen, update.Message.Content); len(seen) == 1 {
			require.NoError(t, leaving.App.Stop())
			chatSay(t, host.Client, room.Channel, "", "between")
		} else {
			room.End()
		}
	}
	assert.Equal(t, []string{"before", "between", "ended"}, seen)
}
