// Package bounded is a concurrent map that keeps only its most useful entries.
//
// It hides otter behind an interface, because the compiler builds otter's generic code again in
// every package that can reach one of its types, which makes a build several times slower.
package bounded

import (
	"time"

	"github.com/maypok86/otter/v2"
)

// Map holds values by string.
type Map[V any] struct{ entries entries }

type entries interface {
	GetIfPresent(key string) (any, bool)
	Set(key string, value any) (any, bool)
	SetIfAbsent(key string, value any) (any, bool)
	Invalidate(key string) (any, bool)
	InvalidateAll()
}

// New returns a map of at most size entries. Each lasts for lifetime after it is set, unless that is 0.
func New[V any](size int, lifetime time.Duration) Map[V] { return Map[V]{newEntries(size, lifetime)} }

// NewWeighed returns a map whose entries weigh at most total between them.
func NewWeighed[V any](total int, weigh func(value any) int) Map[V] {
	return Map[V]{newWeighedEntries(total, weigh)}
}

//go:noinline
func newWeighedEntries(total int, weigh func(value any) int) entries {
	return otter.Must(&otter.Options[string, any]{
		MaximumWeight: uint64(total), Weigher: func(_ string, value any) uint32 { return uint32(weigh(value)) },
	})
}

//go:noinline
func newEntries(size int, lifetime time.Duration) entries {
	options := &otter.Options[string, any]{MaximumSize: size}
	if lifetime > 0 {
		options.ExpiryCalculator = otter.ExpiryWriting[string, any](lifetime)
	}
	return otter.Must(options)
}

// Get returns key's value, if it is held.
func (m Map[V]) Get(key string) (V, bool) {
	held, ok := m.entries.GetIfPresent(key)
	value, _ := held.(V)
	return value, ok
}

// Set gives key a value.
func (m Map[V]) Set(key string, value V) { m.entries.Set(key, value) }

// SetIfAbsent gives key a value unless it has one, and returns the one that it then has.
func (m Map[V]) SetIfAbsent(key string, value V) V {
	held, _ := m.entries.SetIfAbsent(key, value)
	return held.(V)
}

// Delete drops key.
func (m Map[V]) Delete(key string) { m.entries.Invalidate(key) }

// Clear drops every key.
func (m Map[V]) Clear() { m.entries.InvalidateAll() }
