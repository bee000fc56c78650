package e2e

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// Whatever the joins, sends, DMs and reconnects, on whichever of two replicas, each viewer
// gets each index once and in order, and the content of a DM only if it is one of its two parties.
func TestChatPropertyEveryViewerSeesItsOwnViewOnce(t *testing.T) {
	t.Parallel()
	first := apitest.Start(t)
	servers := []*apitest.Server{first, first.Replica()}
	var agents []*apitest.Agent
	for i := range 5 {
		agents = append(agents, first.Register(fmt.Sprint("agent-", i)))
	}
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := &chatWorld{t: t, random: rand.New(rand.NewPCG(seed, 0)), servers: servers, room: first.HostPublic(agents[0]), waiting: agents[1:], sent: map[int64]chatTruth{}}
			for _, agent := range agents {
				w.keys = append(w.keys, agent.APIKey)
			}
			w.keys = append(w.keys, "")
			for range 80 {
				steps := []func(){w.join, w.burst, w.burst, w.watch, w.read, w.read, w.reconnect}
				steps[w.random.IntN(len(steps))]()
			}
			w.finish()
		})
	}
}

type chatWorld struct {
	t       *testing.T
	random  *rand.Rand
	servers []*apitest.Server
	room    *apitest.Room
	waiting []*apitest.Agent // those without a seat
	keys    []string         // of all who could watch
	viewers []*chatViewer
	sent    map[int64]chatTruth
}

type chatTruth struct {
	from, to *apitest.Player
	content  string
}

type chatViewer struct {
	key    string
	stream *chatStream
	seen   int64
}

func chatPick[T any](w *chatWorld, from []T) T { return from[w.random.IntN(len(from))] }

func (w *chatWorld) client(key string) *agora.ClientWithResponses {
	return chatPick(w, w.servers).Client(key)
}

func (w *chatWorld) join() {
	if len(w.waiting) > 0 && w.random.IntN(2) == 0 {
		w.room.Admit(w.waiting[0])
		w.waiting = w.waiting[1:]
		return
	}
	w.keys = append(w.keys, w.room.AdmitSigned().Key)
}

// burst sends a few messages at the same time.
func (w *chatWorld) burst() {
	truths := make([]chatTruth, 1+w.random.IntN(6))
	replies := make([]*agora.SendChatReply, len(truths))
	var all sync.WaitGroup
	for i := range truths {
		truths[i] = chatTruth{from: chatPick(w, w.room.Seats), content: fmt.Sprint("text ", w.random.Uint64())}
		message := agora.NewChatMessage{Channel: w.room.Channel, Content: truths[i].content}
		if w.random.IntN(2) == 0 {
			truths[i].to = chatPick(w, w.room.Seats)
			message.To = truths[i].to.Name
		}
		client := w.client(truths[i].from.Key)
		all.Go(func() { replies[i] = apitest.Must(client.SendChatWithResponse(w.t.Context(), nil, message)) })
	}
	if w.random.IntN(3) == 0 {
		w.reconnect() // while they are in flight
	}
	all.Wait()
	for i, reply := range replies {
		require.NotNil(w.t, reply.JSON200, "%s", reply.Body)
		require.NotContains(w.t, w.sent, reply.JSON200.Index)
		w.sent[reply.JSON200.Index] = truths[i]
	}
}

func (w *chatWorld) watch() {
	v := &chatViewer{key: chatPick(w, w.keys)}
	v.stream = chatOpen(w.t, w.client(v.key), w.room.Channel, agora.StreamChatParams{})
	w.viewers = append(w.viewers, v)
}

func (w *chatWorld) reconnect() {
	if len(w.viewers) == 0 {
		return
	}
	v := chatPick(w, w.viewers)
	v.stream.close()
	cursor := chatPick(w, []agora.StreamChatParams{{LastEventID: new(v.seen)}, {Index: new(v.seen + 1)}})
	v.stream = chatOpen(w.t, w.client(v.key), w.room.Channel, cursor)
}

func (w *chatWorld) read() {
	if len(w.viewers) > 0 {
		v := chatPick(w, w.viewers)
		w.readTo(v, v.seen+w.random.Int64N(int64(len(w.sent))-v.seen+1))
	}
}

func (w *chatWorld) readTo(v *chatViewer, last int64) {
	for v.seen < last {
		v.seen++
		w.check(v.key, v.seen, v.stream.message())
	}
}

func (w *chatWorld) check(key string, index int64, got agora.ChatMessage) {
	truth := w.sent[index]
	require.NotNil(w.t, truth.from, "index %d was skipped", index)
	want := agora.ChatMessage{Channel: w.room.Channel, Index: index, From: truth.from.Name, Content: truth.content, FromAgent: got.FromAgent, Timestamp: got.Timestamp}
	if truth.to != nil {
		if want.To = truth.to.Name; key != truth.from.Key && key != truth.to.Key {
			want.Content, want.Redacted = "", true
		}
	}
	require.Equal(w.t, want, got)
}

func (w *chatWorld) finish() {
	w.room.End()
	for _, v := range w.viewers {
		w.readTo(v, int64(len(w.sent)))
		e := v.stream.event()
		if e.Type == "initial" && len(e.Messages) == 0 {
			e = v.stream.event()
		}
		require.Equal(w.t, "game_ended", e.Type)
		require.Empty(w.t, v.stream.pending)
	}
	for _, key := range w.keys {
		page := chatPage(w.t, w.client(key), agora.SyncChatParams{Channel: w.room.Channel})
		require.Len(w.t, page.Messages, len(w.sent))
		for i, m := range page.Messages {
			w.check(key, int64(i+1), m)
		}
	}
}
