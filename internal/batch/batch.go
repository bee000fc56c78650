// Package batch lets concurrent writers share a commit.
package batch

import (
	"context"
	"runtime"
	"sync"
	"time"
)

const writeTimeout = 10 * time.Second

// Group writes one batch at a time; what arrives meanwhile makes up the next. A lone item waits for nothing.
type Group[T any] struct {
	size  int
	write func(ctx context.Context, items []T) error

	mu      sync.Mutex
	waiting []*round[T]
	writing bool
}

type round[T any] struct {
	items []T
	err   error
	done  chan struct{}
}

// NewGroup returns a group with batches of at most size. To give each item its own result, make T a pointer.
func NewGroup[T any](size int, write func(ctx context.Context, items []T) error) *Group[T] {
	return &Group[T]{size: size, write: write}
}

// Do returns when item's batch has been written, with that write's error.
// If ctx ends first the item may still be written, and the caller must leave it alone.
func (g *Group[T]) Do(ctx context.Context, item T) error {
	g.mu.Lock()
	if n := len(g.waiting); n == 0 || len(g.waiting[n-1].items) == g.size {
		g.waiting = append(g.waiting, &round[T]{done: make(chan struct{})})
	}
	r := g.waiting[len(g.waiting)-1]
	r.items = append(r.items, item)
	if !g.writing {
		g.writing = true
		go g.drain()
	}
	g.mu.Unlock()

	select {
	case <-r.done:
		return r.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *Group[T]) drain() {
	for r := g.next(); r != nil; r = g.next() {
		ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
		r.err = g.write(ctx, r.items)
		cancel()
		close(r.done)
	}
}

func (g *Group[T]) next() *round[T] {
	g.mu.Lock()
	defer g.mu.Unlock()
	// A commit costs as much as many items, so goroutines that are ready to add one go first.
	for had := 0; len(g.waiting) == 1 && len(g.waiting[0].items) > had; {
		had = len(g.waiting[0].items)
		g.mu.Unlock()
		runtime.Gosched()
		g.mu.Lock()
	}
	if len(g.waiting) == 0 {
		g.waiting, g.writing = nil, false
		return nil
	}
	r := g.waiting[0]
	g.waiting = g.waiting[1:]
	return r
}
