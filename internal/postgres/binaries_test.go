package postgres

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	embeddedpostgres "github.com/fergusstrange/embedded-postgres/v2"
	"github.com/stretchr/testify/require"
)

var discard = slog.New(slog.DiscardHandler)

// fakeInstallation returns a private folder whose bin/postgres reports version.
func fakeInstallation(t *testing.T, version string) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "bin"), 0o700))
	for _, name := range []string{"postgres", "initdb"} {
		script := fmt.Sprintf("#!/bin/sh\necho '%s (PostgreSQL) %s'\n", name, version)
		require.NoError(t, os.WriteFile(filepath.Join(dir, "bin", name), []byte(script), 0o700))
	}
	return dir
}

func TestChoiceOfBinaries(t *testing.T) {
	bin := func(dir string) string { return filepath.Join(dir, "bin") }
	v14, v17, v15 := bin(fakeInstallation(t, "14.9")), bin(fakeInstallation(t, "17beta1")), bin(fakeInstallation(t, "15.4 (Debian)"))
	downloads := map[embeddedpostgres.PostgresVersion]string{
		embeddedpostgres.V16: fakeInstallation(t, "16.1"),
		embeddedpostgres.V18: fakeInstallation(t, "18.1"),
	}
	provider := embeddedpostgres.ProviderFunc(func(_ context.Context, r embeddedpostgres.BinaryRequest) (*embeddedpostgres.Installation, error) {
		return &embeddedpostgres.Installation{Dir: downloads[r.Version], Release: func() error { return nil }}, nil
	})

	for name, test := range map[string]struct {
		installed []string
		major     int
		want      string
	}{
		"first supported":             {[]string{t.TempDir(), v14, v17, v15}, noCluster, v17},
		"the folder's version":        {[]string{v17, v15}, 15, v15},
		"download if none is usable":  {[]string{v14}, noCluster, bin(downloads[embeddedpostgres.V18])},
		"download the folder's major": {[]string{v17, v15}, 16, bin(downloads[embeddedpostgres.V16])},
	} {
		t.Run(name, func(t *testing.T) {
			finder := binaryFinder{candidates: test.installed, downloader: downloader{provider: provider, log: discard}}
			dir, release, err := finder.find(t.Context(), test.major)
			require.NoError(t, err)
			require.Equal(t, test.want, dir)
			require.NoError(t, release())
		})
	}
}

func TestTamperedDownloadIsRefusedWithAdvice(t *testing.T) {
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "not PostgreSQL") }))
	defer mirror.Close()
	provider := embeddedpostgres.DownloadProvider{BaseURL: mirror.URL, CacheDir: t.TempDir()}

	_, _, err := binaryFinder{downloader: downloader{provider: provider, log: discard}}.find(t.Context(), noCluster)
	err = explainMissingBinaries(folder{}, noCluster, err)
	require.ErrorContains(t, err, "SHA-256 mismatch")
	require.ErrorContains(t, err, "install version 15 or later")
}

func TestSharedCacheIsOpenedToOtherUsers(t *testing.T) {
	cache := fakeInstallation(t, "18.1")
	for _, name := range []string{"postgres.bki", "entry.lock"} {
		require.NoError(t, os.WriteFile(filepath.Join(cache, name), nil, 0o600))
	}
	require.NoError(t, makeReadable(cache))

	for name, want := range map[string]fs.FileMode{"bin": 0o755, "bin/postgres": 0o755, "postgres.bki": 0o644, "entry.lock": 0o600} {
		info, err := os.Stat(filepath.Join(cache, name))
		require.NoError(t, err)
		require.Equal(t, want, info.Mode().Perm(), name)
	}
}

func TestFolderThatCannotRunIsLeftUntouched(t *testing.T) {
	for version, advice := range map[string]string{
		"9.6":  "made by PostgreSQL 9 and is left untouched: dump it",
		"14":   "made by PostgreSQL 14 and is left untouched: dump it",
		"99":   "install PostgreSQL 99",
		"junk": "restore the cluster from a backup",
	} {
		t.Run(version, func(t *testing.T) {
			f := folder{t.TempDir()}
			require.NoError(t, os.MkdirAll(f.data(), 0o750))
			require.NoError(t, os.WriteFile(filepath.Join(f.data(), "PG_VERSION"), []byte(version+"\n"), 0o600))
			before := describeTree(t, f.root)

			_, err := Start(t.Context(), quickOptions(f.root))
			require.ErrorContains(t, err, advice)
			require.Equal(t, before, describeTree(t, f.root))
		})
	}
}

func describeTree(t *testing.T, top string) (lines []string) {
	t.Helper()
	require.NoError(t, filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		owner, err := ownerOf(path)
		lines = append(lines, fmt.Sprint(path, info.Mode(), info.Size(), info.ModTime(), owner))
		return err
	}))
	return lines
}
