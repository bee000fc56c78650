package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// account is the operating system user that PostgreSQL's programs run as.
type account struct {
	// credential is nil for Agora's own user. PostgreSQL refuses to run as root.
	credential *syscall.Credential
}

func accountFor(f folder) (account, error) {
	if os.Geteuid() != 0 {
		return account{}, nil
	}
	// Keeping the cluster's owner lets `sudo agora admin` work on a user's folder
	// without taking it from them.
	if owner, err := ownerOf(f.data()); err == nil && owner.Uid != 0 {
		return account{owner}, nil
	}
	return unprivilegedAccount()
}

func unprivilegedAccount() (account, error) {
	for _, name := range []string{"postgres", "nobody"} {
		u, err := user.Lookup(name)
		if err != nil {
			continue
		}
		// Signed, because nobody is -2 on macOS.
		uid, uidErr := strconv.ParseInt(u.Uid, 10, 64)
		gid, gidErr := strconv.ParseInt(u.Gid, 10, 64)
		if uidErr == nil && gidErr == nil && uid != 0 {
			return account{&syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}, nil
		}
	}
	return account{}, errors.New(`PostgreSQL cannot run as root, and there is no user "postgres" or "nobody": create one, or run Agora as an ordinary user`)
}

func ownerOf(path string) (*syscall.Credential, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	stat := info.Sys().(*syscall.Stat_t)
	return &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}, nil
}

// command prepares a program to run as the account. If dir is not nil, the
// program inherits it as descriptor 3 and can reach it at childPath.
func (a account) command(dir *os.File, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = "/" // the account may have no access to our working directory
	cmd.Env = childEnvironment()
	// In its own process group the child misses a terminal's Ctrl-C, which
	// leaves Agora time for its last writes.
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: a.credential, Setpgid: true}
	interruptWhenOrphaned(cmd.SysProcAttr)
	if dir != nil {
		cmd.ExtraFiles = []*os.File{dir}
	}
	return cmd
}

// childEnvironment withholds Agora's secrets and any PG* variables meant for
// another server.
func childEnvironment() []string {
	needed := []string{"PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "LOCALE_ARCHIVE"}
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !slices.Contains(needed, name)
	})
	return append(env, "LC_ALL=C")
}

// takeOver makes a cluster directory usable by the account.
func (a account) takeOver(ctx context.Context, path string) error {
	if err := os.Chmod(path, 0o700); err != nil {
		return err
	}
	if a.credential == nil {
		return nil
	}
	if err := a.chownTree(path); err != nil {
		return fmt.Errorf("hand %s to user %d: %w", path, a.credential.Uid, err)
	}
	if !childPathSkipsParents {
		if err := a.chown(filepath.Dir(path)); err != nil {
			return err
		}
	}

	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	if _, err := run(ctx, a.command(dir, "/bin/sh", "-c", `cd "$0"`, childPath(path))); err != nil {
		return fmt.Errorf("PostgreSQL cannot run as root, and user %d cannot reach %s: run Agora as an ordinary user, or choose a --data-dir whose parents that user may enter: %w",
			a.credential.Uid, path, err)
	}
	return nil
}

// chownTree changes the top last, so that an interrupted run is repeated.
func (a account) chownTree(top string) error {
	owner, err := ownerOf(top)
	if err != nil || owner.Uid == a.credential.Uid {
		return err
	}
	err = filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || path == top {
			return err
		}
		return a.chown(path)
	})
	if err != nil {
		return err
	}
	return a.chown(top)
}

func (a account) chown(path string) error {
	return os.Lchown(path, int(a.credential.Uid), int(a.credential.Gid))
}
