package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	embeddedpostgres "github.com/fergusstrange/embedded-postgres/v2"
)

const (
	// downloadMajor is the version of a new cluster when none is installed.
	downloadMajor = 18

	// rootCacheDir replaces root's own cache, which PostgreSQL's user cannot enter.
	rootCacheDir = "/var/cache/agora-postgres"
)

// pinnedVersions are builds whose SHA-256 the provider knows and checks.
var pinnedVersions = map[int]embeddedpostgres.PostgresVersion{
	15: embeddedpostgres.V15,
	16: embeddedpostgres.V16,
	17: embeddedpostgres.V17,
	18: embeddedpostgres.V18,
}

// downloader gets PostgreSQL for machines that have none installed.
type downloader struct {
	provider embeddedpostgres.BinaryProvider
	// sharedCache is the provider's cache if another user must run what is in it.
	sharedCache string
	log         *slog.Logger
}

func newDownloader(log *slog.Logger) downloader {
	d := downloader{log: log}
	if os.Geteuid() == 0 {
		d.sharedCache = rootCacheDir
	}
	d.provider = embeddedpostgres.DownloadProvider{CacheDir: d.sharedCache}
	return d
}

func (d downloader) fetch(ctx context.Context, major int) (binDir string, release func() error, err error) {
	if major == noCluster {
		major = downloadMajor
	}
	version, ok := pinnedVersions[major]
	if !ok {
		return "", nil, fmt.Errorf("there is no download for version %d", major)
	}
	d.log.Info("no suitable PostgreSQL is installed; using a pinned build, downloaded on first use", "version", version)
	installation, err := d.provider.Acquire(ctx, embeddedpostgres.BinaryRequest{Version: version, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH})
	if err != nil {
		return "", nil, fmt.Errorf("download PostgreSQL %s: %w", version, err)
	}
	if d.sharedCache != "" {
		if err := makeReadable(d.sharedCache); err != nil {
			return "", nil, errors.Join(err, installation.Release())
		}
	}
	return filepath.Join(installation.Dir, "bin"), installation.Release, nil
}

// makeReadable lets every user read and run the tree, which the provider keeps private.
func makeReadable(top string) error {
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		// Others could block the provider by locking its lock files.
		if err != nil || entry.Type() == fs.ModeSymlink || filepath.Ext(path) == ".lock" {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if info.Mode()&0o100 != 0 {
			return os.Chmod(path, 0o755)
		}
		return os.Chmod(path, 0o644)
	})
}
