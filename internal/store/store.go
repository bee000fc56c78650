// Package store opens the database, migrates it, and runs transactions on it.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/feed"
)

const (
	defaultPoolSize = 16
	connectTimeout  = 10 * time.Second
	pingTimeout     = 2 * time.Second
)

// Store runs the generated queries, each in a transaction of its own unless inside Tx.
type Store struct {
	*db.Queries
	Feed *feed.Feed
	pool *pgxpool.Pool
	link *link
	log  *slog.Logger
}

// ParseURL reads a database URL, and fills in Agora's defaults.
func ParseURL(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("read the database URL: %w", err)
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	config.PingTimeout = cmp.Or(config.PingTimeout, pingTimeout)
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, connectTimeout)
	config.ConnConfig.RuntimeParams["application_name"] = "agora"
	return config, nil
}

// Open connects to the database at url and brings its schema up to date.
func Open(ctx context.Context, url string, log *slog.Logger) (*Store, error) {
	config, err := ParseURL(url)
	if err != nil {
		return nil, err
	}
	if err := Migrate(ctx, config.ConnConfig, SchemaVersion(), log); err != nil {
		return nil, err
	}
	s := &Store{link: newLink(), log: log}
	config.ConnConfig.DialFunc = s.link.dial(config.ConnConfig.DialFunc)
	config.ConnConfig.Tracer = tracer{s.link}
	s.Feed = feed.New(config.ConnConfig, log)
	config.BeforeConnect = s.link.refuseWhileDown
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		configureTypes(conn)
		return db.New(conn).SettingLimitIdleTransactions(ctx)
	}
	if s.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	s.Queries = db.New(s.pool)
	return s, nil
}

// Run runs the feed and watches for an outage, until ctx ends.
func (s *Store) Run(ctx context.Context) {
	var watching sync.WaitGroup
	watching.Go(func() { s.link.watch(ctx, s.log) })
	s.Feed.Run(ctx)
	watching.Wait()
}

// Reachable is false from a few seconds after the database falls silent until it answers again.
func (s *Store) Reachable() bool { return s.link.up() }

// Close waits for running queries and closes the connections.
func (s *Store) Close() { s.pool.Close() }

// PoolStat is the state of the connection pool.
func (s *Store) PoolStat() *pgxpool.Stat { return s.pool.Stat() }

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
