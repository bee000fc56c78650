package chat

import (
	"context"
	"errors"
	"sync"
)

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// flush writes all that the stream lacks, as much of it at a time as one write takes.
func (st *Stream) flush() error {
	if st.initial != nil {
		if err := st.write(st.initial); err != nil {
			return err
		}
		st.initial = nil
		st.release()
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	for {
		pending, last, inRing := st.gather((*buffer)[:0])
		if !inRing {
			if err := st.replay(last); err != nil {
				return err
			}
			continue
		}
		if st.pingDue.Swap(false) {
			pending = append(pending, pingFrame...)
		}
		*buffer = pending
		if err := st.write(pending); err != nil || st.reader.next.Load() > last {
			return err
		}
	}
}

// gather takes the stream's next frames from the ring, unless it has fallen behind that.
func (st *Stream) gather(pending []byte) (_ []byte, last int64, inRing bool) {
	l, next := st.reader.live, st.reader.next.Load()
	l.mu.RLock()
	defer l.mu.RUnlock()
	lacking := max(0, l.last+1-next)
	if lacking > int64(len(l.ring)) {
		return pending, l.last, false
	}
	pending = st.take(pending, l.ring[len(l.ring)-int(lacking):], writeBytes)
	if l.ending != nil && !st.toldOfEnd && st.reader.next.Load() > l.last {
		pending, st.toldOfEnd = append(pending, st.named(l.ending)...), true
	}
	return pending, l.last, true
}

// replay writes the stream's next frames from the table.
func (st *Stream) replay(last int64) error {
	const replayBytes = 4 * writeBytes // what a stalled reader can pin
	s, next := st.service, st.reader.next.Load()
	ctx, cancel := context.WithTimeout(s.Closing, queryTimeout)
	defer cancel()
	messages, err := s.between(ctx, st.reader.live.channel, next, min(last, next+pageMessages-1), replayBytes)
	if err == nil && len(messages) == 0 {
		err = errors.New("the table lacks messages that were committed, as after a restore")
	}
	if err != nil {
		s.warn("read earlier messages for a stream", err)
		return err
	}
	return st.write(st.take(nil, framesOf(messages), pageBytes))
}

// take moves the cursor over frames until pending is full.
func (st *Stream) take(pending []byte, frames []frame, full int) []byte {
	taken := 0
	for ; taken < len(frames) && len(pending) < full; taken++ {
		f := &frames[taken]
		pending = append(pending, st.named(st.viewer.redact(f.parties, f.plain, f.redacted))...)
	}
	st.reader.next.Add(int64(taken))
	return pending
}
