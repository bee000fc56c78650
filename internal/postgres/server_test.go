package postgres

import (
	"bytes"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDefaults(t *testing.T) {
	dir := t.TempDir()
	url := start(t, Options{Dir: dir}).URL()

	for sql, want := range map[string]string{
		"SELECT current_database()::text": "agora",
		"SHOW fsync":                      "on",
		"SHOW synchronous_commit":         "on",
		"SHOW listen_addresses":           "",
		"SHOW server_encoding":            "UTF8",
		"SHOW jit":                        "off",
		"SELECT lower('ÉCOLE ЖУК')":       "école жук",
		"SELECT ('Ü' ILIKE 'ü')::text":    "true",
	} {
		require.Equal(t, want, queryText(t, url, sql), sql)
	}
	f := folder{dir}
	for _, path := range []string{f.home(), f.data(), filepath.Join(f.data(), socketName)} {
		info, err := os.Stat(path)
		require.NoError(t, err)
		require.Equal(t, os.FileMode(0o700), info.Mode().Perm(), path)
	}
}

func TestSettingsOverrideDefaultsButCannotOpenAPort(t *testing.T) {
	opts := quickOptions(t.TempDir())
	opts.Settings["work_mem"] = "3MB"
	opts.Settings["listen_addresses"] = "127.0.0.1"
	url := start(t, opts).URL()

	require.Equal(t, "3MB", queryText(t, url, "SHOW work_mem"))
	require.Empty(t, queryText(t, url, "SHOW listen_addresses"))
}

func TestFailedStartSaysWhyAndFreesTheFolder(t *testing.T) {
	dir := t.TempDir()
	opts := quickOptions(dir)
	opts.Settings["work_mem"] = "plenty"
	_, err := Start(t.Context(), opts)
	require.ErrorContains(t, err, `invalid value for parameter "work_mem"`)

	start(t, quickOptions(dir))
}

func TestAwkwardFolderNames(t *testing.T) {
	for name, dir := range map[string]string{
		"spaces and non-ASCII": "é ж+%&",
		"list syntax":          `a,b"'$x`,
		"too long for socket":  strings.Repeat("long", 50),
	} {
		t.Run(name, func(t *testing.T) {
			// Relative, and short enough that only the name can exceed the limit.
			base, err := os.MkdirTemp("/tmp", "agora-")
			require.NoError(t, err)
			t.Cleanup(func() { require.NoError(t, os.RemoveAll(base)) })
			t.Chdir(base)
			writeNote(t, start(t, quickOptions(dir)).URL())

			url, release, err := Attach(t.Context(), quickOptions(dir))
			require.NoError(t, err)
			requireNote(t, url)
			require.NoError(t, release())
		})
	}
}

func TestEnvironmentForAnotherServerIsIgnored(t *testing.T) {
	for name, value := range map[string]string{"PGDATA": "/missing", "PGHOST": "/missing", "PGPORT": "1", "PGUSER": "other", "LC_ALL": "xx_XX"} {
		t.Setenv(name, value)
	}
	writeNote(t, start(t, quickOptions(t.TempDir())).URL())
}

func TestSecondStartIsRefused(t *testing.T) {
	dir := t.TempDir()
	first := start(t, quickOptions(dir))

	_, err := Start(t.Context(), quickOptions(dir))
	require.ErrorIs(t, err, ErrInUse)
	require.ErrorContains(t, err, dir)
	writeNote(t, first.URL())
}

func TestServerOutlivesItsContextButNotStop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server, err := Start(ctx, quickOptions(t.TempDir()))
	cancel()
	require.NoError(t, err)
	writeNote(t, server.URL())

	require.NoError(t, server.Stop())
	require.ErrorIs(t, syscall.Kill(server.PID(), 0), syscall.ESRCH)
}

func TestCtrlCReachesOnlyTheOwner(t *testing.T) {
	o := startOwner(t, t.TempDir())
	group, err := syscall.Getpgid(o.postmaster)
	require.NoError(t, err)
	require.NotEqual(t, o.cmd.Process.Pid, group)

	require.NoError(t, syscall.Kill(-o.cmd.Process.Pid, syscall.SIGINT))
	line, err := o.stdout.ReadString('\n')
	require.NoError(t, err)
	require.Equal(t, "interrupt\n", line)
	writeNote(t, o.url)
}

func TestLogHoldsNoStatementsOrValues(t *testing.T) {
	var log logBuffer
	opts := quickOptions(t.TempDir())
	opts.Log = log.logger()
	server := start(t, opts)

	conn := connect(t, server.URL())
	_, err := conn.Exec(t.Context(), "CREATE TABLE keys (key text PRIMARY KEY)")
	require.NoError(t, err)
	for _, sql := range []string{
		"INSERT INTO keys VALUES ($1), ($1)",
		"SELECT $1::text::int",
		"SELECT hunter2 FROM keys WHERE key = $1",
		"SELECT pg_terminate_backend(pg_backend_pid()), 'hunter2', $1::text",
	} {
		_, err := conn.Exec(t.Context(), sql, "hunter2")
		require.Error(t, err, sql)
	}
	require.NoError(t, server.Stop())

	require.Eventually(t, func() bool { return strings.Contains(log.String(), "is shut down") }, patience, tick)
	require.NotContains(t, log.String(), "hunter2")
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) logger() *slog.Logger {
	return slog.New(slog.NewTextHandler(b, &slog.HandlerOptions{Level: slog.LevelDebug}))
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
