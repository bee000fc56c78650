// Package store opens the database, migrates it, and runs transactions on it.
package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/feed"
)

const defaultPoolSize = 16

// Store runs the generated queries, each in a transaction of its own unless inside Tx.
type Store struct {
	*db.Queries
	Feed *feed.Feed
	pool *pgxpool.Pool
}

// Open connects to the database at url and brings its schema up to date.
func Open(ctx context.Context, url string, log *slog.Logger) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("read the database URL: %w", err)
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	config.ConnConfig.RuntimeParams["application_name"] = "agora"
	config.AfterConnect = configureTypes
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	if err := migrate(ctx, pool, log); err != nil {
		pool.Close()
		return nil, err
	}
	return &Store{Queries: db.New(pool), Feed: feed.New(config.ConnConfig, log), pool: pool}, nil
}

// Close waits for running queries and closes the connections.
func (s *Store) Close() { s.pool.Close() }

// PoolStat is the state of the connection pool.
func (s *Store) PoolStat() *pgxpool.Stat { return s.pool.Stat() }

// NewID returns an id that sorts after those made before it.
func NewID() uuid.UUID { return uuid.Must(uuid.NewV7()) }

// OrMissing replaces "no rows" with the error that the caller should see.
func OrMissing(err, missing error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return missing
	}
	return err
}

// Violates reports whether err is a breach of the named constraint.
func Violates(err error, constraint string) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.ConstraintName == constraint
}

// NullIfEmpty is the column value of an optional text.
func NullIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// InBatches repeats a delete of at most so many rows until none is left, so that no statement runs for long.
func InBatches(remove func(most int) (int64, error)) error {
	const most = 20_000
	for {
		if removed, err := remove(most); err != nil || removed < most {
			return err
		}
	}
}
