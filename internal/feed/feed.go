// Package feed carries hints between replicas over LISTEN and NOTIFY: "this changed", "wake up".
// The tables hold the truth, and a subscriber is told when it may have missed a hint.
//
// Each replica sends itself a heartbeat along the same path. Notifications arrive in commit
// order, so hearing one proves that every change committed before it has been heard too.
package feed

import (
	"crypto/rand"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	heartbeatEvery = 250 * time.Millisecond
	trustedFor     = 900 * time.Millisecond // under the 1 s in which a change must reach every replica
	silenceLimit   = 3 * time.Second
	heartbeatTopic = "heartbeat"
)

// Topic is a kind of hint. Topics and keys hold no spaces or line breaks.
type Topic string

type subscriber struct {
	onHint func(key string)
	onGap  func()
}

type hint struct {
	topic Topic
	key   string
}

// Feed is one replica's end of the feed.
type Feed struct {
	config  *pgx.ConnConfig
	log     *slog.Logger
	origin  string
	started time.Time

	heardUntil atomic.Int64 // when the last heartbeat that came back was sent, as time since started
	replicas   atomic.Int64
	ready      chan struct{}
	markReady  func()
	wakesWait  chan struct{}

	subscribersMu sync.RWMutex
	subscribers   map[Topic][]subscriber

	wakesMu sync.Mutex
	wakes   map[hint]struct{}
}

// New returns a feed that is silent, and not current, until it is Run.
func New(config *pgx.ConnConfig, log *slog.Logger) *Feed {
	f := &Feed{
		config: config, log: log, origin: rand.Text()[:10], started: time.Now(),
		ready: make(chan struct{}), wakesWait: make(chan struct{}, 1),
		subscribers: map[Topic][]subscriber{}, wakes: map[hint]struct{}{},
	}
	f.markReady = sync.OnceFunc(func() { close(f.ready) })
	f.replicas.Store(1)
	return f
}

// Subscribe calls onHint for each hint on the topic, and onGap when some may have been lost.
// Neither may block. A hint can arrive twice.
func (f *Feed) Subscribe(topic Topic, onHint func(key string), onGap func()) {
	f.subscribersMu.Lock()
	defer f.subscribersMu.Unlock()
	f.subscribers[topic] = append(f.subscribers[topic], subscriber{onHint, onGap})
}

// Current reports whether every change older than a second has been heard.
func (f *Feed) Current() bool {
	heard := time.Duration(f.heardUntil.Load())
	return heard > 0 && time.Since(f.started)-heard < trustedFor
}

// Ready is closed when the feed is first current.
func (f *Feed) Ready() <-chan struct{} { return f.ready }

// Replicas is how many replicas were heard from lately, this one included.
func (f *Feed) Replicas() int { return int(f.replicas.Load()) }

// Wake sends a hint to the other replicas, soon and merged with its repeats.
// It can be lost, so whoever waits on it must also poll.
func (f *Feed) Wake(topic Topic, key string) {
	if f.Replicas() == 1 {
		return
	}
	f.wakesMu.Lock()
	f.wakes[hint{topic, key}] = struct{}{}
	f.wakesMu.Unlock()
	select {
	case f.wakesWait <- struct{}{}:
	default:
	}
}

// Deliver gives a hint to this replica's subscribers.
func (f *Feed) Deliver(topic Topic, key string) {
	f.subscribersMu.RLock()
	defer f.subscribersMu.RUnlock()
	for _, s := range f.subscribers[topic] {
		s.onHint(key)
	}
}

// Payload is the notification that gives a hint to every replica, for a transaction to send.
func Payload(topic Topic, key string) string { return payload("all", []hint{{topic, key}}) }

// A payload is its sender's name, then a line for each hint.
func payload(origin string, hints []hint) string {
	var b strings.Builder
	b.WriteString(origin)
	for _, h := range hints {
		b.WriteString("\n" + string(h.topic) + " " + h.key)
	}
	return b.String()
}

func (f *Feed) reportGap() {
	f.subscribersMu.RLock()
	defer f.subscribersMu.RUnlock()
	for _, subscribers := range f.subscribers {
		for _, s := range subscribers {
			s.onGap()
		}
	}
}
