package httpapi

import (
	"container/list"
	"sync"
	"time"
)

const (
	overflowBytes    = 64 << 20
	overflowPatience = 2 * time.Second
)

var crowded overflow

// overflow holds the large replies that the transit budget has no room for. None is refused, since its
// request has already had its effect. The oldest gives way instead, and a caller that reads is done before it is that.
type overflow struct {
	mu      sync.Mutex
	bytes   int
	replies list.List // of *hurried, oldest first
}

type hurried struct {
	bytes int
	allow func(patience time.Duration)
}

// admit counts a reply until done is called. allow sets the time left to write it, and is never called after done.
func (o *overflow) admit(bytes int, allow func(patience time.Duration)) (done func()) {
	allow(overflowPatience)
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.bytes+bytes > overflowBytes && o.replies.Len() > 0 {
		o.drop(o.replies.Front()).allow(0)
	}
	o.bytes += bytes
	place := o.replies.PushBack(&hurried{bytes, allow})
	return func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.drop(place)
	}
}

// drop may be repeated.
func (o *overflow) drop(place *list.Element) *hurried {
	reply := o.replies.Remove(place).(*hurried)
	o.bytes, reply.bytes = o.bytes-reply.bytes, 0
	return reply
}
