package postgres

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// ErrInUse reports that another Agora runs the data folder's database.
var ErrInUse = errors.New("the data folder is in use by another Agora")

// noCluster is the major version of a folder that holds no cluster yet.
const noCluster = 0

// folder names the parts of Agora's data folder that belong to PostgreSQL.
type folder struct{ root string }

func newFolder(dir string) (folder, error) {
	if dir == "" {
		return folder{}, errors.New("no data folder given: set --data-dir")
	}
	root, err := filepath.Abs(dir)
	return folder{root}, err
}

// home is private to the user who runs Agora, and so is everything below it.
func (f folder) home() string { return filepath.Join(f.root, "postgres") }

// data is the cluster itself. It also holds the socket.
func (f folder) data() string { return filepath.Join(f.home(), "data") }

// claim creates the folder and locks it against other Agoras until unlock.
func (f folder) claim() (unlock func() error, err error) {
	if err := os.MkdirAll(f.home(), 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}
	home, err := lockDir(f.home())
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, fmt.Errorf("%s: %w; stop that one, or choose another --data-dir", f.root, ErrInUse)
	}
	if err != nil {
		return nil, err
	}
	return func() error {
		// Closing is not enough: a child between fork and exec shares the lock.
		return errors.Join(syscall.Flock(int(home.Fd()), syscall.LOCK_UN), home.Close())
	}, nil
}

// majorVersion returns the PostgreSQL version that made the cluster, or noCluster.
func (f folder) majorVersion() (int, error) {
	if _, err := os.Stat(f.data()); errors.Is(err, fs.ErrNotExist) {
		return noCluster, nil
	}
	path := filepath.Join(f.data(), "PG_VERSION")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrPermission) {
		return 0, fmt.Errorf("%w: run Agora as the user who created %s", err, f.root)
	}
	if err != nil {
		return 0, fmt.Errorf("%s is not a PostgreSQL cluster; restore it from a backup, or move it away to start empty: %w", f.data(), err)
	}
	digits, _, _ := strings.Cut(strings.TrimSpace(string(text)), ".")
	major, err := strconv.Atoi(digits)
	if err != nil || major <= 0 {
		return 0, fmt.Errorf("%s holds no version number; restore the cluster from a backup, or move it away to start empty", path)
	}
	return major, nil
}

// clusterName marks the titles of the cluster's processes. No other directory on
// the machine yields the same name, not even a copy of this one.
func (f folder) clusterName() (string, error) {
	info, err := os.Stat(f.data())
	if err != nil {
		return "", err
	}
	stat := info.Sys().(*syscall.Stat_t)
	return fmt.Sprintf("agora-%x-%x", stat.Dev, stat.Ino), nil
}

// lockDir opens a directory and locks it, or fails with EWOULDBLOCK. The kernel
// drops the lock when the last process that has the descriptor closes it or dies.
func lockDir(path string) (*os.File, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(fmt.Errorf("lock %s: %w", path, err), dir.Close())
	}
	return dir, nil
}
