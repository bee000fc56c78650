package postgres

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

func TestPostmasterDiesWithItsOwner(t *testing.T) {
	o := startOwner(t, t.TempDir())
	o.kill(t)
	requireGone(t, o.postmaster)
}

func TestPostmasterOutlivesTheThreadThatCalledStart(t *testing.T) {
	var server *Server
	result := make(chan error)
	go func() {
		runtime.LockOSThread() // never unlocked, so the thread ends with the goroutine
		var err error
		server, err = Start(t.Context(), quickOptions(t.TempDir()))
		result <- err
	}()
	require.NoError(t, <-result)
	defer func() { require.NoError(t, server.Stop()) }()

	pid := server.PID()
	writeNote(t, server.URL())
	requireNote(t, server.URL())
	require.Equal(t, pid, server.PID())
}

func TestBusyOrphanedBackendDoesNotBlockRestart(t *testing.T) {
	server := start(t, quickOptions(t.TempDir()))
	busy, err := pgx.Connect(t.Context(), server.URL())
	require.NoError(t, err)
	backend := int(busy.PgConn().PID())
	go func() { _, _ = busy.Exec(context.Background(), "DO 'BEGIN LOOP END LOOP; END'") }()
	observer := connect(t, server.URL())
	require.Eventually(t, func() (active bool) {
		_ = observer.QueryRow(t.Context(), "SELECT state = 'active' FROM pg_stat_activity WHERE pid = $1", backend).Scan(&active)
		return active
	}, patience, tick)

	neighbour := connect(t, start(t, quickOptions(t.TempDir())).URL())

	killPostmasterAndAwaitNext(t, server)
	requireGone(t, backend)
	writeNote(t, server.URL())
	require.NoError(t, neighbour.Ping(t.Context()))
}

func TestRunsUnprivilegedBelowPrivateFolders(t *testing.T) {
	private := t.TempDir()
	require.NoError(t, os.Chmod(private, 0o700))
	server := start(t, quickOptions(filepath.Join(private, ".local", "share", "agora")))
	writeNote(t, server.URL())

	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.PID()))
	require.NoError(t, err)
	require.NotContains(t, string(status), "Uid:\t0\t")
	require.Contains(t, string(status), "CapPrm:\t0000000000000000")
	info, err := os.Stat(private)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o700), info.Mode().Perm())
}
