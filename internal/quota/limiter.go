// Package quota holds each ordered pair of agents to the limits of its trust level.
//
// The counters are in PostgreSQL, and a call is counted there before it is admitted, so no crash or second
// replica can admit too many. A replica reserves a small block ahead, and gives back what it does not use.
package quota

import (
	"context"
	"sync"
	"time"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/store"
)

// Balance is the answer to a call.
type Balance struct {
	Admitted         bool
	Limit, Remaining int
	Resets           time.Time
	Daily            bool // Limit is the day's, not the minute's
}

// Limiter admits calls while it is Run.
type Limiter struct {
	store          *store.Store
	urgent, wanted chan struct{}

	mu     sync.Mutex
	leases map[pair]*lease
	queue  []*lease
}

type pair struct{ caller, target uuid.UUID }

// lease is what this replica knows of a pair.
type lease struct {
	pair
	level   api.TrustLevel // of held and balance
	latest  api.TrustLevel // of the latest call
	held    int
	windows windows
	until   time.Time // when held lapses
	balance Balance   // Remaining leaves out held
	// A spent limit is asked about again each second, since another replica can give calls back.
	refuseUntil time.Time
	waiters     []chan answer
	queued      bool
}

type answer struct {
	Balance
	err error
}

// New returns a limiter.
func New(st *store.Store) *Limiter {
	return &Limiter{store: st, leases: map[pair]*lease{}, urgent: make(chan struct{}, 1), wanted: make(chan struct{}, 1)}
}

// Take counts a call, unless its limit is spent. It waits for the database only if no call is reserved.
func (l *Limiter) Take(ctx context.Context, caller, target uuid.UUID, level api.TrustLevel) (Balance, error) {
	balance, pending := l.takeHeld(pair{caller, target}, level)
	if pending == nil {
		return balance, nil
	}
	signal(l.urgent)
	select {
	case a := <-pending:
		return a.Balance, a.err
	case <-ctx.Done():
		return Balance{}, ctx.Err()
	}
}

func (l *Limiter) takeHeld(p pair, level api.TrustLevel) (Balance, chan answer) {
	now := time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	le := l.leases[p]
	if le == nil {
		le = &lease{pair: p}
		l.leases[p] = le
	}
	le.latest = level
	switch {
	case le.usable(now) && le.held > 0:
		admitted := le.spend()
		if !le.queued && le.balance.Remaining > 0 && le.held <= l.block(level)/3 {
			l.enqueue(le)
			signal(l.wanted)
		}
		return admitted, nil
	case le.level == level && now.Before(le.refuseUntil):
		return le.balance, nil
	}
	pending := make(chan answer, 1)
	le.waiters = append(le.waiters, pending)
	l.enqueue(le)
	return Balance{}, pending
}

func (l *Limiter) block(level api.TrustLevel) int { return tiers[level].block(l.store.Feed.Replicas()) }

func (l *Limiter) enqueue(le *lease) {
	if !le.queued {
		le.queued = true
		l.queue = append(l.queue, le)
	}
}

func (le *lease) usable(now time.Time) bool { return le.level == le.latest && now.Before(le.until) }

func (le *lease) spend() Balance {
	le.held--
	admitted := le.balance
	admitted.Admitted = true
	admitted.Remaining += le.held
	return admitted
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Prune removes the counters whose windows are over.
func (l *Limiter) Prune(ctx context.Context) error {
	return store.InBatches(func(most int) (int64, error) { return l.store.QuotaPrune(ctx, most) })
}
