package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

const oldestMajor = 15

// installPatterns are where packages put the server programs, which are often not on PATH.
var installPatterns = []string{
	"/usr/lib/postgresql/*/bin",         // Debian, Ubuntu
	"/usr/pgsql-*/bin",                  // Red Hat
	"/usr/libexec/postgresql*",          // Alpine
	"/opt/homebrew/opt/postgresql*/bin", // Homebrew on Apple silicon
	"/usr/local/opt/postgresql*/bin",    // Homebrew on Intel
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
	"/Applications/Postgres.app/Contents/Versions/*/bin",
}

// binaryFinder locates PostgreSQL programs that the account can run.
type binaryFinder struct {
	account    account
	candidates []string // directories, best first
	downloader downloader
}

func newBinaryFinder(a account, log *slog.Logger) binaryFinder {
	candidates := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return !filepath.IsAbs(dir)
	})
	for _, pattern := range installPatterns {
		dirs, _ := filepath.Glob(pattern)
		slices.Reverse(dirs) // newest first
		candidates = append(candidates, dirs...)
	}
	return binaryFinder{a, candidates, newDownloader(log)}
}

// find returns the directory of the programs for a cluster of the given major
// version. For noCluster any supported version will do.
func (f binaryFinder) find(ctx context.Context, major int) (dir string, release func() error, err error) {
	if major != noCluster && major < oldestMajor {
		return "", nil, fmt.Errorf("the oldest supported version is %d", oldestMajor)
	}

	var rejected error
	for _, dir := range f.candidates {
		if !hasServerPrograms(dir) {
			continue
		}
		found, err := f.majorVersion(ctx, dir)
		if err == nil && (found == major || major == noCluster && found >= oldestMajor) {
			return dir, func() error { return nil }, nil
		}
		if ctx.Err() != nil {
			return "", nil, ctx.Err()
		}
		if err == nil {
			err = fmt.Errorf("%s has version %d", dir, found)
		}
		rejected = errors.Join(rejected, err)
	}

	dir, release, err = f.downloader.fetch(ctx, major)
	if err != nil {
		return "", nil, errors.Join(rejected, err)
	}
	if _, err := f.majorVersion(ctx, dir); err != nil {
		return "", nil, errors.Join(rejected, fmt.Errorf("the downloaded PostgreSQL does not run here: %w", err), release())
	}
	return dir, release, nil
}

func hasServerPrograms(dir string) bool {
	_, postgresErr := exec.LookPath(filepath.Join(dir, "postgres"))
	_, initdbErr := exec.LookPath(filepath.Join(dir, "initdb"))
	return postgresErr == nil && initdbErr == nil
}

func (f binaryFinder) majorVersion(ctx context.Context, dir string) (major int, err error) {
	output, err := run(ctx, f.account.command(nil, filepath.Join(dir, "postgres"), "--version"))
	if err != nil {
		return 0, err
	}
	if _, err := fmt.Sscanf(output, "postgres (PostgreSQL) %d", &major); err != nil {
		return 0, fmt.Errorf("%s reports an unknown version %q", dir, output)
	}
	return major, nil
}

// explainMissingBinaries tells the user what to do about an error from find.
func explainMissingBinaries(f folder, major int, cause error) error {
	switch {
	case errors.Is(cause, context.Canceled):
		return cause
	case major == noCluster:
		return fmt.Errorf("found no usable PostgreSQL: install version %d or later (apt install postgresql, brew install postgresql@%d), or set --database-url\n%w",
			oldestMajor, downloadMajor, cause)
	case major < oldestMajor:
		return fmt.Errorf("%s was made by PostgreSQL %d and is left untouched: dump it with that version and restore into a new --data-dir (see docs/database.md)\n%w",
			f.data(), major, cause)
	default:
		return fmt.Errorf("%[1]s was made by PostgreSQL %[2]d and is left untouched: install PostgreSQL %[2]d and start again; to change version, see docs/database.md\n%[3]w",
			f.data(), major, cause)
	}
}
