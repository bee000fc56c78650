package chat

import (
	"context"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
)

const (
	pingEvery = 30 * time.Second
	// A reader that does not take writeBytes within writeTimeout is dropped.
	writeBytes   = 128 << 10
	writeTimeout = 15 * time.Second
	unsentBytes  = 256 << 20
)

var errBusy = fault.New(fault.Throttled, "throttled", "Too many streams are still reading their history").WithRetry(time.Second)

// Sink is where a stream's bytes go. Close can come during a Write, and must not wait for it.
type Sink interface {
	io.WriteCloser
	SetWriteDeadline(time.Time) error
}

// StreamQuery asks for a stream of a channel.
type StreamQuery struct {
	Channel string
	From    *int64 // the first index to send, or nil for the latest page
	Unnamed bool   // leaves out the event lines
}

// Stream sends a channel to one viewer as Server-Sent Events. It has a goroutine and a buffer only while it writes.
type Stream struct {
	service *Service
	reader  *reader
	viewer  viewer
	unnamed bool

	flushing  chore
	pingDue   atomic.Bool
	initial   []byte
	held      atomic.Int64 // its part of the service's unsent bytes
	toldOfEnd bool

	mu      sync.Mutex // orders Start and stop
	stopped bool
	sink    Sink
	ping    *time.Timer
}

// Open returns a stream that is ready to Start. The caller must Close it.
func (s *Service) Open(ctx context.Context, by actor.Actor, q StreamQuery) (*Stream, error) {
	ch, err := s.channel(ctx, by, q.Channel)
	if err != nil {
		return nil, err
	}
	st := &Stream{service: s, unnamed: q.Unnamed}
	st.flushing.request() // Start runs it
	if st.reader, err = s.hub.join(ch, by, st); err != nil {
		return nil, err
	}
	if err := st.readInitial(ctx, ch, by, q.From); err != nil {
		st.Close()
		return nil, err
	}
	return st, nil
}

func (st *Stream) readInitial(ctx context.Context, ch channel, by actor.Actor, from *int64) error {
	s, live := st.service, st.reader.live
	ch, err := s.current(ctx, ch, 0)
	if err != nil {
		return err
	}
	st.viewer = ch.viewer(by)
	var page api.ChatPage
	if from != nil {
		page, err = s.page(ctx, ch, by, Query{Index: *from})
		st.reader.next.Store(max(*from, 1) + int64(page.Count))
	} else {
		var messages []message
		messages, err = s.readPage(ctx,
			func(bytes int) ([]message, error) { return s.latest(ctx, ch, 0, bytes) },
			func(got []message) bool { return len(got) == 0 || len(got) == pageMessages || got[0].plain.Index == 1 })
		if len(messages) > 0 {
			page.LastIndex = messages[len(messages)-1].plain.Index
		}
		page.Messages = st.viewer.view(messages)
		st.reader.next.Store(page.LastIndex + 1)
	}
	if err != nil {
		return err
	}
	live.begin(page.LastIndex)
	if _, told := live.position(); ch.ended() && !told {
		s.refresh(live)
	}
	return st.holdInitial(st.named(initialFrame(page.Messages)))
}

// holdInitial bounds the memory that readers can pin by asking for a long history and not reading it.
func (st *Stream) holdInitial(frame []byte) error {
	st.initial = frame
	st.held.Store(int64(len(frame)))
	if st.service.unsent.Add(int64(len(frame))) > unsentBytes && len(frame) > writeBytes {
		return errBusy
	}
	return nil
}

func (st *Stream) release() { st.service.unsent.Add(-st.held.Swap(0)) }

// Start writes to sink in the background, and closes it when the stream ends.
func (st *Stream) Start(sink Sink) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if st.stopped {
		st.release()
		_ = sink.Close()
		return
	}
	st.sink = sink
	st.ping = time.AfterFunc(pingEvery, func() {
		st.mu.Lock()
		defer st.mu.Unlock()
		if !st.stopped {
			st.ping.Reset(pingEvery)
			st.pingDue.Store(true)
			st.wake()
		}
	})
	go st.work()
}

// Close ends the stream. It may be repeated.
func (st *Stream) Close() {
	st.release()
	st.service.hub.leave(st.reader)
}

func (st *Stream) stop() {
	st.mu.Lock()
	defer st.mu.Unlock()
	if st.stopped = true; st.sink != nil {
		st.ping.Stop()
		_ = st.sink.Close()
	}
}

func (st *Stream) wake() {
	if st.flushing.request() {
		go st.work()
	}
}

func (st *Stream) work() {
	st.flushing.run(func() {
		if st.flush() != nil {
			st.Close()
		}
	})
}

func (st *Stream) write(pending []byte) error {
	for some := range slices.Chunk(pending, writeBytes) {
		if err := st.sink.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
			return err
		}
		if _, err := st.sink.Write(some); err != nil {
			return err
		}
	}
	return nil
}

func (st *Stream) named(frame []byte) []byte {
	if st.unnamed {
		return withoutName(frame)
	}
	return frame
}
