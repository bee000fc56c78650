// Package throttle slows down floods. Its limits lie well above honest use, and each replica counts its own.
package throttle

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/agora/agora/internal/bounded"
	"github.com/agora/agora/internal/fault"
)

const trackedKeys = 100_000

// Policy makes throttles.
type Policy struct {
	Off bool // lifts them all
}

// Throttle is a token bucket for each key. A nil Throttle allows everything.
type Throttle struct {
	refusal *fault.Error
	refill  rate.Limit
	burst   int
	buckets bounded.Map[*rate.Limiter]
}

// New allows each key count uses at once, refilled over period. what completes "Too many …".
func (p Policy) New(what string, count int, period time.Duration) *Throttle {
	if p.Off {
		return nil
	}
	return &Throttle{
		refusal: fault.New(fault.Throttled, "throttled", "Too many %s: the limit is %d in %.0f s", what, count, period.Seconds()),
		refill:  rate.Limit(float64(count) / period.Seconds()),
		burst:   count,
		buckets: bounded.New[*rate.Limiter](trackedKeys, 0),
	}
}

// Take spends one of key's uses, or returns a 429 that says when there will be one.
func (t *Throttle) Take(key string) error { return t.TakeMany(key, 1) }

// TakeMany is Take for something that counts as several uses.
func (t *Throttle) TakeMany(key string, uses int) error {
	if t == nil {
		return nil
	}
	bucket, ok := t.buckets.Get(key)
	if !ok {
		bucket = t.buckets.SetIfAbsent(key, rate.NewLimiter(t.refill, t.burst))
	}
	if bucket.AllowN(time.Now(), uses) {
		return nil
	}
	return t.refusal.WithRetry(time.Duration((float64(uses) - bucket.Tokens()) / float64(t.refill) * float64(time.Second)))
}

// Spent reports whether key has no use left.
func (t *Throttle) Spent(key string) bool {
	if t == nil {
		return false
	}
	bucket, ok := t.buckets.Get(key)
	return ok && bucket.Tokens() < 1
}
