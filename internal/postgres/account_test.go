package postgres

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Run as root, this is what covers an ordinary user, and `sudo agora admin` on their folder.
func TestOrdinaryUsersFolder(t *testing.T) {
	base, err := os.MkdirTemp("/tmp", "agora-")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(base)) })
	f := folder{filepath.Join(base, strings.Repeat("long", 30))}
	user, err := accountFor(f)
	require.NoError(t, err)
	if user.credential != nil {
		require.NoError(t, user.chown(base))
	}
	program := copyTestBinary(t, base)

	t.Run("create", func(t *testing.T) {
		startOwnerAs(t, user.credential, program, f.root)
		url, release, err := Attach(t.Context(), quickOptions(f.root))
		require.NoError(t, err)
		writeNote(t, url)
		require.NoError(t, release())
	})
	t.Run("start as the test's user", func(t *testing.T) {
		requireNote(t, start(t, quickOptions(f.root)).URL())
	})
	t.Run("start as its owner again", func(t *testing.T) {
		startOwnerAs(t, user.credential, program, f.root)
	})
}

// copyTestBinary is needed because Go builds tests in a private folder.
func copyTestBinary(t *testing.T, dir string) string {
	t.Helper()
	original, err := os.Executable()
	require.NoError(t, err)
	content, err := os.ReadFile(original)
	require.NoError(t, err)
	program := filepath.Join(dir, "owner")
	require.NoError(t, os.WriteFile(program, content, 0o755))
	return program
}

func TestCopyThatLostOwnersAndModes(t *testing.T) {
	restored := folder{t.TempDir()}
	require.NoError(t, os.CopyFS(restored.root, os.DirFS(stoppedCluster(t).root)))

	requireNote(t, start(t, quickOptions(restored.root)).URL())
	info, err := os.Stat(restored.home())
	require.NoError(t, err)
	require.Equal(t, fs.FileMode(0o700), info.Mode().Perm())
}
