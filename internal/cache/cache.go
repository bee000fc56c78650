// Package cache keeps rows in memory for as long as the feed vouches for them.
package cache

import (
	"context"
	"encoding/json"
	"hash/maphash"
	"sync"

	"github.com/agora/agora/internal/bounded"
	"github.com/agora/agora/internal/feed"
)

// Cache is a bounded cache whose entries are dropped by hints on one topic, the hint's key being the entry's.
type Cache[V any] struct {
	feed    *feed.Feed
	load    func(ctx context.Context, key string) (V, error)
	entries bounded.Map[V]
	seed    maphash.Seed
	stripes [64]stripe
}

// A stripe counts the invalidations of its keys, so that a fill which raced one is not kept.
type stripe struct {
	sync.Mutex
	invalidations uint64
}

// weigh counts an entry once more for each 4 KiB, since users choose how large a profile or a session is.
func weigh(value any) int {
	encoded, _ := json.Marshal(value) // rows hold nothing that JSON cannot
	return 1 + len(encoded)/(4<<10)
}

// New returns a cache of at most size small entries, or fewer large ones. Errors from load are not cached.
func New[V any](f *feed.Feed, topic feed.Topic, size int, load func(ctx context.Context, key string) (V, error)) *Cache[V] {
	c := &Cache[V]{
		feed: f, load: load, seed: maphash.MakeSeed(),
		entries: bounded.NewWeighed[V](size, weigh),
	}
	f.Subscribe(topic, c.drop, c.dropAll)
	return c
}

// Peek returns the entry if it is held and can be trusted.
func (c *Cache[V]) Peek(key string) (value V, ok bool) {
	if !c.feed.Current() {
		return value, false
	}
	return c.entries.Get(key)
}

// Get returns the entry, loading it if need be.
func (c *Cache[V]) Get(ctx context.Context, key string) (V, error) {
	if value, ok := c.Peek(key); ok {
		return value, nil
	}
	s := c.stripeOf(key)
	s.Lock()
	before := s.invalidations
	s.Unlock()

	value, err := c.load(ctx, key)

	s.Lock()
	defer s.Unlock()
	if err == nil && s.invalidations == before {
		c.entries.Set(key, value)
	}
	return value, err
}

func (c *Cache[V]) stripeOf(key string) *stripe {
	return &c.stripes[maphash.String(c.seed, key)%uint64(len(c.stripes))]
}

func (c *Cache[V]) drop(key string) {
	s := c.stripeOf(key)
	s.Lock()
	defer s.Unlock()
	s.invalidations++
	c.entries.Delete(key)
}

func (c *Cache[V]) dropAll() {
	for i := range c.stripes {
		c.stripes[i].Lock()
		c.stripes[i].invalidations++
		c.stripes[i].Unlock()
	}
	c.entries.Clear()
}
