package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const stagingPrefix = "initdb-"

// caseFoldingLocales are tried in order; most systems have at least one.
var caseFoldingLocales = []string{"C.UTF-8", "en_US.UTF-8"}

// initialise creates the cluster. It appears under its final name only when
// complete, so an interruption never leaves half a cluster there.
func (c *cluster) initialise(ctx context.Context) error {
	c.log.Info("creating the database", "dir", c.folder.data())
	defer c.removeStagingDirs()

	var failures error
	for _, locale := range caseFoldingLocales {
		staging, err := os.MkdirTemp(c.folder.home(), stagingPrefix)
		if err != nil {
			return err
		}
		if err := c.account.takeOver(ctx, staging); err != nil {
			return err
		}
		err = c.runInitdb(ctx, staging, locale)
		if err == nil {
			return renameDurably(staging, c.folder.data())
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		failures = errors.Join(failures, fmt.Errorf("initdb with locale %s: %w", locale, err))
	}
	return failures
}

func (c *cluster) runInitdb(ctx context.Context, staging, locale string) error {
	dir, err := os.Open(staging)
	if err != nil {
		return err
	}
	defer dir.Close()

	args := []string{
		"--pgdata", childPath(staging),
		"--username", superuser,
		// File permissions decide who reaches the socket.
		"--auth-local=trust", "--auth-host=reject",
		// Byte order for sorting keeps indexes valid across C library upgrades.
		"--encoding=UTF8", "--locale=C", "--lc-ctype=" + locale,
	}
	if c.settings["fsync"] == "off" {
		args = append(args, "--no-sync")
	}
	_, err = run(ctx, c.account.command(dir, filepath.Join(c.binDir, "initdb"), args...))
	return err
}

// removeStagingDirs also clears what interrupted runs left. A leftover only
// wastes space, so failing to remove one is not an error.
func (c *cluster) removeStagingDirs() {
	entries, _ := os.ReadDir(c.folder.home())
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), stagingPrefix) {
			continue
		}
		if err := os.RemoveAll(filepath.Join(c.folder.home(), entry.Name())); err != nil {
			c.log.Warn("cannot remove an unfinished database", "error", err)
		}
	}
}

func renameDurably(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	parent, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	return errors.Join(parent.Sync(), parent.Close())
}
