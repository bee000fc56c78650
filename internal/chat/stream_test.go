package chat

import (
	"errors"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"
	"uuid"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
)

var invites = channel{id: InvitesChannelID, name: InvitesChannel}

// piped starts a stream of an empty channel, which needs no database, and returns the client's end.
func piped(t *testing.T, s *Service) net.Conn {
	st := &Stream{service: s}
	st.flushing.request()
	var err error
	st.reader, err = s.hub.join(invites, actor.Actor{}, st)
	require.NoError(t, err)
	st.reader.next.Store(1)
	server, client := net.Pipe()
	st.Start(server)
	t.Cleanup(st.Close)
	return client
}

func expect(t *testing.T, from io.Reader, want string) {
	got := make([]byte, len(want))
	_, err := io.ReadFull(from, got)
	require.NoError(t, err)
	assert.Equal(t, want, string(got))
}

func TestStreamPingsEveryThirtySeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, opened := piped(t, &Service{hub: newHub(false)}), time.Now()
		for n := range time.Duration(3) {
			expect(t, client, ": ping\n\n")
			assert.Equal(t, (n+1)*30*time.Second, time.Since(opened))
		}
	})
}

func TestStreamThatIsNotReadIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &Service{hub: newHub(false)}
		stalled, brisk := piped(t, s), piped(t, s)
		f := frameOf(invites.message(db.Message{Index: 1, Sender: Operator, Recipient: Everyone, Content: "hi"}))
		require.True(t, s.hub.find(invites.id).extend([]frame{f}))
		expect(t, brisk, string(f.plain))

		time.Sleep(writeTimeout + time.Second)
		assert.Equal(t, 1, s.Readers())
		_, err := stalled.Read(make([]byte, 1))
		assert.ErrorIs(t, err, io.EOF)
	})
}

func TestUnreadHistoriesAreBounded(t *testing.T) {
	s, history := &Service{hub: newHub(false)}, make([]byte, pageBytes)
	open := func(initial []byte) (*Stream, error) {
		st := &Stream{service: s}
		st.reader, _ = s.hub.join(invites, actor.Actor{}, st)
		return st, st.holdInitial(initial)
	}
	var streams []*Stream
	for n := range unsentBytes/pageBytes + 1 {
		st, err := open(history)
		require.Equal(t, n == unsentBytes/pageBytes, errors.Is(err, errBusy))
		streams = append(streams, st)
	}
	short, err := open(history[:100])
	require.NoError(t, err, "a short history always gets in")
	for _, st := range append(streams, short, short) {
		st.Close()
	}
	assert.Zero(t, s.unsent.Load())
}

func TestLiveChannelTellsALateReaderThatItIsAhead(t *testing.T) {
	var l live
	assert.False(t, l.begin(6))
	assert.True(t, l.begin(5))
}

func TestHubLimitsEachCallersReadersAndForgetsThem(t *testing.T) {
	h := newHub(true)
	join := func(by actor.Actor) (*reader, error) {
		return h.join(invites, by, &waiter{stopped: make(chan struct{})})
	}
	greedy := actor.Actor{Agent: &actor.Agent{ID: uuid.New()}, KeyID: uuid.New()}
	var last *reader
	for range readersPerCaller {
		var err error
		last, err = join(greedy)
		require.NoError(t, err)
	}
	_, err := join(greedy)
	assert.ErrorIs(t, err, errTooManyReaders)
	_, err = join(actor.Actor{})
	assert.NoError(t, err)
	h.leave(last)
	_, err = join(greedy)
	assert.NoError(t, err)

	h.close()
	assert.Zero(t, len(h.byID)+len(h.byName)+len(h.byKey)+len(h.byCaller))
	_, err = join(greedy)
	assert.ErrorIs(t, err, fault.ErrShuttingDown)
}
