// Package pgtest gives each test its own database, on one PostgreSQL per test binary.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/agora/agora/internal/postgres"
)

const preparedTemplate = "prepared"

var (
	server        *postgres.Server
	databaseCount atomic.Int64
)

// Main runs the tests with a temporary PostgreSQL and returns their exit code.
// prepare, unless nil, sets up the template that NewDatabase clones.
//
//	func TestMain(m *testing.M) { os.Exit(pgtest.Main(m, migrate)) }
func Main(m *testing.M, prepare func(ctx context.Context, url string) error) int {
	code, err := runWithServer(m, prepare)
	if err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		return 1
	}
	return code
}

func runWithServer(m *testing.M, prepare func(ctx context.Context, url string) error) (code int, err error) {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "agora-pgtest-")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	server, err = postgres.Start(ctx, postgres.Options{Dir: dir, Settings: map[string]string{
		"max_connections":  "500",
		"fsync":            "off",
		"full_page_writes": "off",
		"shared_buffers":   "64MB", // dropping a database scans them all
	}})
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()

	if err := createTemplate(ctx, prepare); err != nil {
		return 0, fmt.Errorf("prepare the template database: %w", err)
	}
	return m.Run(), nil
}

func createTemplate(ctx context.Context, prepare func(ctx context.Context, url string) error) error {
	if err := execute(ctx, "CREATE DATABASE "+preparedTemplate); err != nil {
		return err
	}
	if prepare != nil {
		if err := prepare(ctx, server.DatabaseURL(preparedTemplate)); err != nil {
			return err
		}
	}
	// PostgreSQL cannot clone a database that has connections.
	if err := execute(ctx, "ALTER DATABASE "+preparedTemplate+" ALLOW_CONNECTIONS false"); err != nil {
		return err
	}
	return execute(ctx, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1", preparedTemplate)
}

// NewDatabase returns the URL of a fresh clone of the prepared template, which
// is dropped when the test ends. It is safe in parallel tests.
func NewDatabase(t testing.TB) string {
	t.Helper()
	return clone(t, preparedTemplate)
}

// NewEmptyDatabase is like NewDatabase, without anything that prepare did.
func NewEmptyDatabase(t testing.TB) string {
	t.Helper()
	return clone(t, "template0")
}

func clone(t testing.TB, template string) string {
	t.Helper()
	if server == nil {
		t.Fatal("pgtest: call pgtest.Main from TestMain")
	}
	ctx := context.Background() // t.Context ends before cleanup runs
	name := fmt.Sprintf("test_%d", databaseCount.Add(1))
	if err := execute(ctx, "CREATE DATABASE "+name+" TEMPLATE "+template); err != nil {
		t.Fatalf("pgtest: create database: %v", err)
	}
	t.Cleanup(func() {
		if err := execute(ctx, "DROP DATABASE "+name+" WITH (FORCE)"); err != nil {
			t.Errorf("pgtest: drop database: %v", err)
		}
	})
	return server.DatabaseURL(name)
}

func execute(ctx context.Context, sql string, args ...any) error {
	conn, err := pgx.Connect(ctx, server.URL())
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, sql, args...)
	return errors.Join(err, conn.Close(ctx))
}
