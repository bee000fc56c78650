package postgres

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAttachUsesTheRunningServer(t *testing.T) {
	dir := t.TempDir()
	o := startOwner(t, dir)

	url, release, err := Attach(t.Context(), quickOptions(dir))
	require.NoError(t, err)
	writeNote(t, url)
	require.NoError(t, release())

	requireNote(t, o.url)
	require.Equal(t, o.postmaster, readPIDFile(folder{dir}).pid)
}

func TestAttachRunsAStoppedServerUntilRelease(t *testing.T) {
	f := stoppedCluster(t)

	url, release, err := Attach(t.Context(), quickOptions(f.root))
	require.NoError(t, err)
	requireNote(t, url)
	pid := readPIDFile(f).pid
	require.NoError(t, release())

	requireGone(t, pid)
}

func TestAttachCreatesNothing(t *testing.T) {
	empty := t.TempDir()
	for _, dir := range []string{empty, filepath.Join(empty, "missing")} {
		_, _, err := Attach(t.Context(), quickOptions(dir))
		require.ErrorContains(t, err, "there is no database in "+dir)
	}
	entries, err := os.ReadDir(empty)
	require.NoError(t, err)
	require.Empty(t, entries)
}
