package e2e

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/apitest"
)

const (
	// opsPatience bounds a wait for something that must happen, on however busy a machine.
	opsPatience = 45 * time.Second
	// opsReach is the time in which a change must reach every replica.
	opsReach = time.Second
)

func opsArgs(databaseURL string, more ...string) []string {
	return append([]string{"--database-url", databaseURL, "--secret", apitest.Secret, "--allow-targets", "127.0.0.1", "--abuse-limits", "off"}, more...)
}

func opsShell(t *testing.T) shell { return shell{t: t, program: apitest.Program(t)} }

func opsAwait(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(opsPatience); !happened(); time.Sleep(20 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}

func opsAwaitReadiness(t *testing.T, s apitest.Site, status int) {
	t.Helper()
	opsAwait(t, "/readyz answers "+http.StatusText(status), func() bool { return s.Send("", http.MethodGet, "/readyz", "").Status == status })
}

// opsColumn runs a statement on a connection of its own, and returns its one column.
func opsColumn[T any](t *testing.T, databaseURL, sql string, args ...any) []T {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), databaseURL)
	require.NoError(t, err)
	defer func() { _ = conn.Close(context.Background()) }()
	rows, _ := conn.Query(t.Context(), sql, args...)
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	require.NoError(t, err, sql)
	return values
}

func opsTables(t *testing.T, databaseURL string) []string {
	return opsColumn[string](t, databaseURL, `SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'goose_db_version'`)
}

func opsAwaitLock(t *testing.T, databaseURL string) {
	t.Helper()
	opsAwait(t, "a query waits for a lock", func() bool {
		return opsColumn[bool](t, databaseURL, `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')`)[0]
	})
}
