package pgtest_test

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/postgres/pgtest"
)

func TestMain(m *testing.M) {
	os.Exit(pgtest.Main(m, func(ctx context.Context, url string) error {
		// Left open on purpose: a careless prepare must not block cloning.
		conn, err := pgx.Connect(ctx, url)
		if err != nil {
			return err
		}
		_, err = conn.Exec(ctx, "CREATE TABLE notes (id int PRIMARY KEY)")
		return err
	}))
}

func TestParallelTestsGetSeparateClones(t *testing.T) {
	for i := range 8 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			_, err := connect(t, pgtest.NewDatabase(t)).Exec(t.Context(), "INSERT INTO notes VALUES (1)")
			require.NoError(t, err)
		})
	}
}

func TestEmptyDatabaseIsNotPrepared(t *testing.T) {
	_, err := connect(t, pgtest.NewEmptyDatabase(t)).Exec(t.Context(), "SELECT FROM notes")
	require.ErrorContains(t, err, `"notes" does not exist`)
}

func TestDatabaseIsDroppedDespiteOpenConnections(t *testing.T) {
	var url string
	t.Run("user", func(user *testing.T) {
		url = pgtest.NewDatabase(user)
		connect(t, url)
	})
	_, err := pgx.Connect(t.Context(), url)
	require.ErrorContains(t, err, "does not exist")
}

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}
