//go:build !linux

package postgres

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

const childPathSkipsParents = false

// childPath is where a child finds dir.
func childPath(dir string) string { return dir }

// interruptWhenOrphaned has no kernel support here. The next start stops the orphan.
func interruptWhenOrphaned(*syscall.SysProcAttr) {}

// shortAlias returns a short path to dir that lasts until release.
func shortAlias(dir string) (alias string, release func() error, err error) {
	parent, err := os.MkdirTemp("/tmp", "agora-")
	if err != nil {
		return "", nil, err
	}
	release = func() error { return os.RemoveAll(parent) }
	alias = filepath.Join(parent, "data")
	// PostgreSQL may be another user. The modes of dir still guard the socket.
	if err := errors.Join(os.Chmod(parent, 0o711), os.Symlink(dir, alias)); err != nil {
		return "", nil, errors.Join(err, release())
	}
	return alias, release, nil
}

// killBackends cannot find them here. They exit when their statement ends.
func killBackends(string) {}
