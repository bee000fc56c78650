package relay

import (
	"net/http"
	"sync"
	"time"
)

// eventsPerWrite is how many bytes of events are gathered. net/http alone would make a system call for every 4 KiB.
const eventsPerWrite = 64 << 10

var gatherings = sync.Pool{New: func() any { return new(make([]byte, 0, eventsPerWrite)) }}

// eventWriter writes to the caller, and fills pauses with comments. It is given only whole events, so a comment splits none.
// A failed write ends the request's context, and with it the stream, so errors are not returned.
type eventWriter struct {
	call      *call
	control   *http.ResponseController
	every     time.Duration
	keepAlive *time.Timer

	mu                sync.Mutex
	gathered          *[]byte // nil while the stream is quiet
	unflushed, closed bool
}

func newEventWriter(c *call, every time.Duration) *eventWriter {
	out := &eventWriter{call: c, control: http.NewResponseController(c.w), every: every, unflushed: true}
	out.mu.Lock()
	defer out.mu.Unlock()
	c.bePatient()
	out.keepAlive = time.AfterFunc(every, func() {
		out.write([]byte(": ping\n\n"))
		out.flush()
	})
	return out
}

func (out *eventWriter) write(event []byte) {
	out.mu.Lock()
	defer out.mu.Unlock()
	out.gather(event)
}

// writeLast takes an event that may lack its line's end, so that no comment follows it and becomes part of its data.
func (out *eventWriter) writeLast(event []byte) {
	out.mu.Lock()
	defer out.mu.Unlock()
	out.gather(event)
	out.closed = true
}

func (out *eventWriter) gather(event []byte) {
	if out.closed {
		return
	}
	out.unflushed = true
	if out.gathered != nil && len(*out.gathered)+len(event) > eventsPerWrite {
		out.sendGathered()
	}
	if len(event) > eventsPerWrite {
		out.send(event)
		return
	}
	if out.gathered == nil {
		out.gathered = gatherings.Get().(*[]byte)
	}
	*out.gathered = append(*out.gathered, event...)
}

func (out *eventWriter) send(events []byte) {
	out.call.bePatient()
	_, _ = out.call.w.Write(events)
}

func (out *eventWriter) sendGathered() {
	if gathered := out.gathered; gathered != nil {
		out.send(*gathered)
		out.gathered, *gathered = nil, (*gathered)[:0]
		gatherings.Put(gathered)
	}
}

func (out *eventWriter) flush() {
	out.mu.Lock()
	defer out.mu.Unlock()
	if out.unflushed && !out.closed {
		out.sendGathered()
		_ = out.control.Flush()
		out.unflushed = false
		out.keepAlive.Reset(out.every)
	}
}

// close leaves the last flush to the server, which sends it with the end of the stream.
func (out *eventWriter) close() {
	out.mu.Lock()
	defer out.mu.Unlock()
	out.sendGathered()
	out.closed = true
	out.keepAlive.Stop()
}
