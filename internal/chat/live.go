package chat

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

// ringBytes bounds what a channel keeps in memory for readers that lag. Those further behind read the table.
const ringBytes = 4 << 20

// live is a channel that has readers on this replica.
type live struct {
	channel    channel
	refreshing chore
	stale      atomic.Bool // a refresh failed or a hint was lost, so the next poll refreshes it

	mu      sync.RWMutex
	readers []*reader
	begun   bool
	last    int64   // the newest index that this replica knows of
	ring    []frame // consecutive, and ending at last
	bytes   int
	ending  []byte // the game_ended frame, set once last covers all that came before the end
}

// begin tells a new live channel where the table stood, some time after it started to hear of changes.
// It reports whether the channel knows of later messages, for which there may be no wake-up.
func (l *live) begin(last int64) (isAhead bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.begun {
		l.begun = true
		l.skipTo(last)
	}
	return l.last > last
}

// extend adds consecutive frames, unless others that it lacks come before them.
func (l *live) extend(frames []frame) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if frames[0].index > l.last+1 {
		return false
	}
	l.add(frames)
	l.wake()
	return true
}

// update adds what the table has, leaving readers to fill any gap before it.
func (l *live) update(frames []frame, ending []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(frames) > 0 {
		l.skipTo(frames[0].index - 1)
		l.add(frames)
	}
	if ending != nil {
		l.ending = ending
	}
	if len(frames) > 0 || ending != nil {
		l.wake()
	}
}

func (l *live) position() (last int64, ended bool) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.last, l.ending != nil
}

// tidy frees the frames of a channel that has gone quiet.
func (l *live) tidy() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.trim(); len(l.ring) == 0 {
		l.ring = nil
	}
}

func (l *live) skipTo(last int64) {
	if last > l.last {
		l.last, l.ring, l.bytes = last, nil, 0
	}
}

func (l *live) add(frames []frame) {
	for _, f := range frames {
		if f.index > l.last {
			l.last, l.ring, l.bytes = f.index, append(l.ring, f), l.bytes+len(f.plain)+len(f.redacted)
		}
	}
	l.trim()
}

// trim drops the frames that every reader has, and those past the bound.
func (l *live) trim() {
	if len(l.ring) == 0 {
		return
	}
	needed := int64(math.MaxInt64)
	for _, r := range l.readers {
		needed = min(needed, r.next.Load())
	}
	for len(l.ring) > 0 && (l.ring[0].index < needed || l.bytes > ringBytes) {
		l.bytes -= len(l.ring[0].plain) + len(l.ring[0].redacted)
		l.ring[0] = frame{}
		l.ring = l.ring[1:]
	}
}

func (l *live) wake() {
	for _, r := range l.readers {
		r.wake()
	}
}

func (l *live) attach(r *reader) {
	l.mu.Lock()
	defer l.mu.Unlock()
	r.place, l.readers = len(l.readers), append(l.readers, r)
}

// detach reports whether r was the last reader.
func (l *live) detach(r *reader) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	n := len(l.readers) - 1
	l.readers[r.place] = l.readers[n]
	l.readers[r.place].place = r.place
	l.readers = slices.Delete(l.readers, n, n+1)
	return n == 0
}

// A chore runs in one goroutine at a time, and has none while it is idle. Requests that come while it runs share one more run.
type chore struct{ requests atomic.Int64 }

// request reports whether the caller must start run.
func (c *chore) request() bool { return c.requests.Add(1) == 1 }

func (c *chore) run(do func()) {
	for n := c.requests.Load(); n > 0; n = c.requests.Add(-n) {
		do()
	}
}
