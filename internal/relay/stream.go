package relay

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/outbound"
	"github.com/agora/agora/internal/relay/wire"
)

const (
	keepAliveEvery = 5 * time.Second // front proxies drop a stream after as little as 10 s of quiet
	maxIDsInStream = 100             // each is a row that lasts for weeks, and one call pays for them all
)

var (
	errShuttingDown = fault.New(fault.Unavailable, "shutting_down", "This server is shutting down").WithHint("Subscribe to the task again.")
	errTooManyIDs   = errBadReply.WithHint("One stream may name at most %d tasks and contexts.", maxIDsInStream)
)

// passStream forwards whole events, each once its ids are on record. A failure ends it with an error event.
func (s *Service) passStream(c *call, reply outbound.Reply, buffer *buffer) {
	c.status = http.StatusOK
	c.prepareStream()
	c.startReply(asEvents)
	out := newEventWriter(c, min(keepAliveEvery, c.silence()/4))
	defer out.close()

	err := s.copyEvents(c, out, reply, buffer)
	if err == nil || c.r.Context().Err() != nil {
		return
	}
	refusal, isRPC := errors.AsType[*rpcError](err)
	if !isRPC {
		failure := fault.From(err)
		if s.Closing.Err() != nil {
			failure = errShuttingDown
		}
		c.status = statusOf(failure)
		refusal = &rpcError{Code: codeInternal, Message: failure.Sentence()}
	}
	out.write(refusal.event(c.ID))
}

func (s *Service) copyEvents(c *call, out *eventWriter, reply outbound.Reply, buffer *buffer) error {
	var events wire.Events
	var replies wire.Replies
	claimed, begun := make([]wire.IDs, 0, 2), false
	pass := func(event []byte, write func([]byte)) error {
		if ids := replies.Read(wire.Data(event)); ids != (wire.IDs{}) && !slices.Contains(claimed, ids) {
			if len(claimed) == maxIDsInStream {
				return errTooManyIDs
			}
			if begun {
				out.flush() // earlier events do not wait for this one's commit
			}
			if err := s.claim(c, ids); err != nil {
				return err
			}
			claimed = append(claimed, ids)
		}
		write(event)
		begun = true
		return nil
	}
	// Events that arrive together are checked together and leave together, and none waits for the next.
	unchecked := true
	reply.BeforeWait(func() { out.flush(); unchecked = true })
	for {
		readErr := buffer.readOnce(reply)
		// While the caches are not trusted, each look is a query, which events must not wait for.
		if readErr != nil || unchecked && s.Registry.Store.Feed.Current() {
			unchecked = false
			if err := s.barred(c.r.Context(), c); err != nil {
				return err
			}
		}
		pending := buffer.bytes
		for length := events.Next(pending); length > 0; length = events.Next(pending) {
			if err := pass(pending[:length], out.write); err != nil {
				return err
			}
			pending = pending[length:]
		}
		switch {
		case readErr == io.EOF: //nolint:errorlint // a wrapped EOF is a broken body
			return pass(pending, out.writeLast) // some agents leave the blank line off their last event
		case readErr != nil:
			return c.explain(readErr)
		}
		buffer.discard(len(buffer.bytes) - len(pending))
	}
}
