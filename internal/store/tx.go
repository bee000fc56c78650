package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/feed"
)

const (
	deadlockDetected = "40P01"
	deadlockTries    = 3
	finishTimeout    = 10 * time.Second
)

// Tx runs the generated queries in one transaction.
type Tx struct {
	*db.Queries
	changes     []change
	afterCommit []func()
}

type change struct {
	topic feed.Topic
	key   string
}

// Changed announces a change with the commit: at once on this replica, through the feed on the others.
func (tx *Tx) Changed(topic feed.Topic, key string) {
	tx.changes = append(tx.changes, change{topic, key})
}

// AfterCommit runs do if, and when, the transaction has committed.
func (tx *Tx) AfterCommit(do func()) { tx.afterCommit = append(tx.afterCommit, do) }

// Tx commits what work did, unless it fails. A deadlock runs work again, so it must make no outbound call.
func (s *Store) Tx(ctx context.Context, work func(tx *Tx) error) error {
	for try := 1; ; try++ {
		err := s.tryTx(ctx, work)
		if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != deadlockDetected || try == deadlockTries {
			return err
		}
	}
}

func (s *Store) tryTx(ctx context.Context, work func(tx *Tx) error) error {
	begun, err := s.pool.Begin(ctx)
	if err != nil {
		return err
	}
	// The end outlives a caller who leaves, so that the outcome is known and the connection is kept.
	finish := func(end func(context.Context) error) error {
		finishing, cancel := context.WithTimeout(context.WithoutCancel(ctx), finishTimeout)
		defer cancel()
		return end(finishing)
	}
	defer func() { _ = finish(begun.Rollback) }()

	tx := &Tx{Queries: db.New(begun)}
	if err := work(tx); err != nil {
		return err
	}
	for _, c := range tx.changes {
		if err := tx.FeedNotify(ctx, feed.Payload(c.topic, c.key)); err != nil {
			return err
		}
	}
	if err := finish(begun.Commit); err != nil {
		return err
	}
	for _, c := range tx.changes {
		s.Feed.Deliver(c.topic, c.key)
	}
	for _, do := range tx.afterCommit {
		do()
	}
	return nil
}
