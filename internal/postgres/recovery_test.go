package postgres

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestStartsAfterOwnerIsKilled(t *testing.T) {
	dir := t.TempDir()
	o := startOwner(t, dir)
	writeNote(t, o.url)
	o.kill(t)

	requireNote(t, start(t, quickOptions(dir)).URL())
}

func TestStartsAfterOwnerAndPostmasterAreKilled(t *testing.T) {
	dir := t.TempDir()
	o := startOwner(t, dir)
	writeNote(t, o.url)
	require.NoError(t, o.cmd.Process.Signal(syscall.SIGSTOP)) // or it would restart the postmaster
	require.NoError(t, syscall.Kill(o.postmaster, syscall.SIGKILL))
	o.kill(t)

	requireNote(t, start(t, quickOptions(dir)).URL())
}

func TestOrphanedPostmasterIsReplaced(t *testing.T) {
	f := stoppedCluster(t)
	c, err := openCluster(t.Context(), quickOptions(f.root))
	require.NoError(t, err)
	orphan, err := startPostmaster(t.Context(), c)
	require.NoError(t, err)
	require.NoError(t, c.close())

	requireNote(t, start(t, quickOptions(f.root)).URL())
	<-orphan.exited
	require.NoError(t, orphan.exitErr)
}

func TestKilledPostmasterIsRestarted(t *testing.T) {
	server := start(t, quickOptions(t.TempDir()))
	url := server.URL()
	writeNote(t, url)

	for range 2 {
		killPostmasterAndAwaitNext(t, server)
		requireNote(t, url)
	}
}

func killPostmasterAndAwaitNext(t *testing.T, server *Server) {
	t.Helper()
	killed := server.PID()
	require.NoError(t, syscall.Kill(killed, syscall.SIGKILL))
	require.Eventually(t, func() bool { return server.PID() != killed }, patience, tick)
}

func TestFailingRestartsBackOffUntilStop(t *testing.T) {
	var log logBuffer
	f := folder{t.TempDir()}
	opts := quickOptions(f.root)
	opts.Log = log.logger()
	server := start(t, opts)

	require.NoError(t, os.WriteFile(filepath.Join(f.data(), "postgresql.conf"), []byte("no_such_setting = 1"), 0o600))
	require.NoError(t, syscall.Kill(server.PID(), syscall.SIGKILL))
	require.Eventually(t, func() bool { return strings.Contains(log.String(), "in=200ms") }, patience, tick)
	require.NoError(t, server.Stop())
}

func TestStalePIDFiles(t *testing.T) {
	f := stoppedCluster(t)
	user, err := accountFor(f)
	require.NoError(t, err)
	bystander, err := startChild(user.command(nil, "/bin/sleep", "600"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = bystander.cmd.Process.Kill() })

	for name, text := range map[string]string{
		"empty":      "",
		"pid reused": fmt.Sprintf("%d\n%s\n0\n%s\n\n\n\nready\n", bystander.pid(), f.data(), socketPort),
	} {
		t.Run(name, func(t *testing.T) {
			for _, file := range []string{pidFileName, socketName + ".lock"} {
				require.NoError(t, os.WriteFile(filepath.Join(f.data(), file), []byte(text), 0o644))
			}
			requireNote(t, start(t, quickOptions(f.root)).URL())
			require.NoError(t, bystander.cmd.Process.Signal(syscall.Signal(0)))
		})
	}
}

func TestServerStartedByHandIsLeftAlone(t *testing.T) {
	f := stoppedCluster(t)
	c, err := openCluster(t.Context(), quickOptions(f.root))
	require.NoError(t, err)
	data, err := os.Open(f.data())
	require.NoError(t, err)
	defer data.Close()
	byHand, err := startChild(c.account.command(data, filepath.Join(c.binDir, "postgres"), append(c.postmasterArgs(), "-p", "5432")...))
	require.NoError(t, err)
	t.Cleanup(func() {
		require.NoError(t, byHand.cmd.Process.Signal(syscall.SIGINT))
		<-byHand.exited
	})
	require.Eventually(t, func() bool { return readPIDFile(f).ready }, patience, tick)
	require.NoError(t, c.close())

	_, err = Start(t.Context(), quickOptions(f.root))
	require.ErrorContains(t, err, `"postmaster.pid" already exists`)
	require.Equal(t, byHand.pid(), readPIDFile(f).pid)
}

func TestStartsAfterInterruptedInitdb(t *testing.T) {
	program, err := os.Executable()
	require.NoError(t, err)

	for name, begin := range map[string]func(t *testing.T, dir string) (interrupt func()){
		"cancelled": func(t *testing.T, dir string) func() {
			ctx, cancel := context.WithCancel(t.Context())
			result := make(chan error, 1)
			go func() {
				_, err := Start(ctx, Options{Dir: dir})
				result <- err
			}()
			return func() {
				cancel()
				require.ErrorIs(t, <-result, context.Canceled)
			}
		},
		"killed": func(t *testing.T, dir string) func() {
			o := owner{cmd: exec.Command(program)}
			o.cmd.Env = append(os.Environ(), ownerDirVariable+"="+dir)
			require.NoError(t, o.cmd.Start())
			return func() { o.kill(t) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := folder{t.TempDir()}
			interrupt := begin(t, f.root)
			require.Eventually(t, func() bool {
				halfMade, _ := filepath.Glob(filepath.Join(f.home(), stagingPrefix+"*", "PG_VERSION"))
				return len(halfMade) > 0
			}, patience, tick)
			interrupt()

			writeNote(t, start(t, quickOptions(f.root)).URL())
			entries, err := os.ReadDir(f.home())
			require.NoError(t, err)
			require.Len(t, entries, 1)
		})
	}
}
