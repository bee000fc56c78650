package chat

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"uuid"

	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
)

const readersPerCaller = 2000

var (
	errTooManyReaders = fault.New(fault.Throttled, "throttled", "Too many open streams and long polls: the limit is %d", readersPerCaller).
		WithRetry(5 * time.Second)
)

// A listener is a stream or a long poll. Neither method may block, and stop is called at most once.
type listener interface {
	wake()
	stop()
}

// A reader is a listener's place in the hub.
type reader struct {
	listener
	live   *live
	place  int          // in live.readers
	next   atomic.Int64 // the first index that it lacks
	caller string
	key    uuid.UUID // its API key, if it has one
	gone   bool
}

// hub holds this replica's readers. Its lock comes before a live channel's.
type hub struct {
	limited bool
	doubt   atomic.Bool // some reader's key may have lapsed

	mu       sync.RWMutex
	closed   bool
	byID     map[int64]*live
	byName   map[string]*live
	byKey    map[uuid.UUID]map[*reader]struct{} // every reader; those without an API key are under uuid.Nil()
	byCaller map[string]int
}

func newHub(limited bool) *hub {
	return &hub{
		limited: limited, byID: map[int64]*live{}, byName: map[string]*live{},
		byKey: map[uuid.UUID]map[*reader]struct{}{}, byCaller: map[string]int{},
	}
}

// join wakes l for every change from now on. The caller reads the table after it, and so misses nothing.
func (h *hub) join(ch channel, by actor.Actor, l listener) (*reader, error) {
	r := &reader{listener: l, caller: callerOf(by), key: by.KeyID}
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.closed:
		return nil, fault.ErrShuttingDown
	case h.limited && h.byCaller[r.caller] >= readersPerCaller:
		return nil, errTooManyReaders
	}
	if r.live = h.byID[ch.id]; r.live == nil {
		r.live = &live{channel: ch}
		h.byID[ch.id], h.byName[ch.name] = r.live, r.live
	}
	if h.byKey[r.key] == nil {
		h.byKey[r.key] = map[*reader]struct{}{}
		if r.key != uuid.Nil() {
			h.doubt.Store(true) // it may have been revoked since it was checked
		}
	}
	h.byKey[r.key][r] = struct{}{}
	h.byCaller[r.caller]++
	r.live.attach(r)
	return r, nil
}

// leave removes a reader and stops it. It may be repeated.
func (h *hub) leave(r *reader) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.remove(r)
}

func (h *hub) remove(r *reader) {
	if r.gone {
		return
	}
	r.gone = true
	if r.live.detach(r) {
		delete(h.byID, r.live.channel.id)
		delete(h.byName, r.live.channel.name)
	}
	if delete(h.byKey[r.key], r); len(h.byKey[r.key]) == 0 {
		delete(h.byKey, r.key)
	}
	if h.byCaller[r.caller]--; h.byCaller[r.caller] == 0 {
		delete(h.byCaller, r.caller)
	}
	r.stop()
}

// expel stops the readers that came in with any of the keys.
func (h *hub) expel(keys ...uuid.UUID) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, key := range keys {
		for r := range h.byKey[key] {
			h.remove(r)
		}
	}
}

func (h *hub) close() {
	h.mu.Lock()
	h.closed = true
	h.mu.Unlock()
	h.expel(append(h.keys(), uuid.Nil())...)
}

func (h *hub) find(id int64) *live {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.byID[id]
}

func (h *hub) named(name string) *live {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.byName[name]
}

func (h *hub) channels() []*live {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return slices.Collect(maps.Values(h.byID))
}

// keys lists the API keys that have readers.
func (h *hub) keys() []uuid.UUID {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return slices.DeleteFunc(slices.Collect(maps.Keys(h.byKey)), func(key uuid.UUID) bool { return key == uuid.Nil() })
}

func (h *hub) readerCount() (n int) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for _, readers := range h.byCaller {
		n += readers
	}
	return n
}
