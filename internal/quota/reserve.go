package quota

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/store"
)

const (
	linger         = 100 * time.Millisecond // lets reservations that nobody waits for share a commit
	sweepEvery     = 10 * time.Second
	refusalLasts   = time.Second
	reserveTimeout = 5 * time.Second
	pairsPerCommit = 2000
)

// reservation is one pair's part in a commit.
type reservation struct {
	lease *lease
	ask
	granted int
	counter counter
	now     time.Time
}

// Run makes reservations until ctx ends, and then gives back what it holds.
func (l *Limiter) Run(ctx context.Context) {
	sweep := time.NewTicker(sweepEvery)
	defer sweep.Stop()
	var lingered <-chan time.Time
	for last := false; !last; {
		select {
		case <-l.wanted:
			if lingered == nil {
				lingered = time.After(linger)
			}
			continue
		case <-l.urgent:
		case <-lingered:
		case <-sweep.C:
			l.sweep(false)
		case <-ctx.Done():
			l.sweep(true)
			last = true
		}
		lingered = nil
		for some := range slices.Chunk(l.takeQueue(), pairsPerCommit) {
			sent := time.Now()
			l.apply(some, sent, l.reserve(context.WithoutCancel(ctx), some))
		}
	}
}

// sweep forgets lapsed leases, or all, once their calls are given back.
func (l *Limiter) sweep(all bool) {
	now := time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	for p, le := range l.leases {
		if all {
			le.until = now
		}
		switch {
		case le.queued || now.Before(le.until):
		case le.held > 0:
			l.enqueue(le)
		default:
			delete(l.leases, p)
		}
	}
}

// takeQueue leaves the leases marked as queued until they are applied.
func (l *Limiter) takeQueue() []reservation {
	now := time.Now()
	l.mu.Lock()
	batch := make([]reservation, len(l.queue))
	for i, le := range l.queue {
		a := ask{tier: tiers[le.latest], need: len(le.waiters), from: le.windows}
		usable := le.usable(now)
		if !usable {
			a.giveBack, le.held = le.held, 0
			le.level, le.until, le.refuseUntil = le.latest, time.Time{}, time.Time{}
		}
		if usable || a.need > 0 {
			a.spare = max(0, l.block(le.level)-le.held)
		}
		batch[i] = reservation{lease: le, ask: a}
	}
	l.queue = nil
	l.mu.Unlock()
	slices.SortFunc(batch, func(a, b reservation) int {
		return cmp.Or(bytes.Compare(a.lease.caller[:], b.lease.caller[:]), bytes.Compare(a.lease.target[:], b.lease.target[:]))
	})
	return batch
}

var errPruned = errors.New("a counter was pruned between its creation and its lock")

func (l *Limiter) reserve(ctx context.Context, batch []reservation) error {
	ctx, cancel := context.WithTimeout(ctx, reserveTimeout)
	defer cancel()
	for {
		if err := l.store.Tx(ctx, func(tx *store.Tx) error { return settleAll(ctx, tx, batch) }); !errors.Is(err, errPruned) {
			return err
		}
	}
}

func settleAll(ctx context.Context, tx *store.Tx, batch []reservation) error {
	var save db.QuotaSaveParams
	for _, r := range batch {
		save.CallerIds, save.TargetIds = append(save.CallerIds, r.lease.caller), append(save.TargetIds, r.lease.target)
	}
	rows, err := tx.QuotaLock(ctx, save.CallerIds, save.TargetIds)
	if err == nil && len(rows) < len(batch) {
		if err = tx.QuotaEnsure(ctx, save.CallerIds, save.TargetIds); err == nil {
			rows, err = tx.QuotaLock(ctx, save.CallerIds, save.TargetIds)
		}
	}
	if err != nil || len(rows) < len(batch) {
		return cmp.Or(err, errPruned)
	}
	byPair := make(map[pair]*db.QuotaLockRow, len(rows))
	for i, row := range rows {
		byPair[pair{row.CallerID, row.TargetID}] = &rows[i]
	}
	for i := range batch {
		r := &batch[i]
		row := byPair[r.lease.pair]
		r.counter, r.now = counter{windows{row.MinuteEnds, row.DayEnds}, row.MinuteUsed, row.DayUsed}, row.Now
		r.granted = r.counter.settle(r.ask, r.now)
		save.MinuteEnds, save.MinuteUsed = append(save.MinuteEnds, r.counter.minuteEnds), append(save.MinuteUsed, r.counter.minuteUsed)
		save.DayEnds, save.DayUsed = append(save.DayEnds, r.counter.dayEnds), append(save.DayUsed, r.counter.dayUsed)
	}
	return tx.QuotaSave(ctx, save)
}

func (l *Limiter) apply(batch []reservation, sent time.Time, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range batch {
		le := r.lease
		le.queued = false
		if err != nil {
			le.answerAll(answer{err: fault.ErrUnavailable.WithCause(err)})
			continue
		}
		if r.need > 0 || r.granted > 0 {
			le.renew(r, sent)
		}
		if len(le.waiters) > 0 {
			l.enqueue(le)
			signal(l.urgent)
		}
	}
}

// renew takes a grant into the lease and answers those who wait. Ends are moved to this replica's
// clock so that held calls lapse a little early, and a Retry-After is a little late.
func (le *lease) renew(r reservation, sent time.Time) {
	now := time.Now()
	le.held += r.granted
	le.windows = r.counter.windows
	le.until = sent.Add(min(le.windows.minuteEnds.Sub(r.now), le.windows.dayEnds.Sub(r.now)))
	le.balance = r.counter.balance(r.tier)
	spentFor := le.balance.Resets.Sub(r.now)
	le.balance.Resets = now.Add(spentFor)

	// The grant was made for the first waiters. Later ones may use the rest only while it lasts.
	for served := 0; len(le.waiters) > 0 && le.held > 0 && (served < r.need || le.usable(now)); served++ {
		le.waiters[0] <- answer{Balance: le.spend()}
		le.waiters = le.waiters[1:]
	}
	if le.held == 0 && le.balance.Remaining == 0 && le.level == le.latest {
		le.refuseUntil = sent.Add(min(spentFor, refusalLasts))
		le.answerAll(answer{Balance: le.balance})
	}
}

func (le *lease) answerAll(a answer) {
	for _, waiter := range le.waiters {
		waiter <- a
	}
	le.waiters = nil
}
