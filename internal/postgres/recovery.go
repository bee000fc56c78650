package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const orphanPollInterval = 20 * time.Millisecond

// clearPreviousRun ends whatever a crash left running and returns the cluster
// directory, locked, for the next postmaster to inherit.
//
// Every process of a server shares that lock, so getting it proves that all are
// gone. The pid file proves nothing: its number may have been reused, and
// PostgreSQL would then refuse to start.
func (c *cluster) clearPreviousRun(ctx context.Context) (*os.File, error) {
	data, err := c.lockData(ctx)
	if err != nil {
		return nil, err
	}
	if readPIDFile(c.folder).foreign() {
		return data, nil // that server never took the lock, so let PostgreSQL judge
	}
	for _, name := range []string{pidFileName, socketName + ".lock"} {
		if err := os.Remove(filepath.Join(c.folder.data(), name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, errors.Join(err, data.Close())
		}
	}
	return data, nil
}

func (c *cluster) lockData(ctx context.Context) (*os.File, error) {
	deadline := time.Now().Add(shutdownTimeout)
	for {
		data, err := lockDir(c.folder.data())
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return data, err
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("postgres processes from an earlier run still use %s: end them and try again", c.folder.data())
		}
		c.stopOrphans()
		if err := pause(ctx, orphanPollInterval); err != nil {
			return nil, err
		}
	}
}

func (c *cluster) stopOrphans() {
	// Only a live postmaster listens, which vouches for the pid in its file.
	if file := readPIDFile(c.folder); file.pid > 0 && !file.foreign() && c.socket.hasListener() {
		_ = syscall.Kill(file.pid, syscall.SIGINT) // fails only if it has just ended
		return
	}
	// A busy backend does not notice that its postmaster died.
	killBackends(c.name)
}
