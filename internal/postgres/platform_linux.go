package postgres

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

const childPathSkipsParents = true

// childPath is where a child finds the directory it inherits as descriptor 3.
// Going through the descriptor needs no access to the directory's parents, so an
// unprivileged PostgreSQL can live under /root without any capability.
func childPath(string) string { return "/proc/self/fd/3" }

// interruptWhenOrphaned asks for a fast shutdown of the child when Agora dies.
func interruptWhenOrphaned(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGINT }

// shortAlias returns a short path to dir that this user's processes can follow
// until release. Unlike a link in /tmp, no cleaner or crash can strand it.
func shortAlias(dir string) (alias string, release func() error, err error) {
	file, err := os.Open(dir)
	if err != nil {
		return "", nil, err
	}
	return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), file.Fd()), file.Close, nil
}

// killBackends ends the processes whose title carries the cluster's name. Each
// has its own session, so there is no process group to signal.
func killBackends(clusterName string) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		title, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "cmdline"))
		if strings.HasPrefix(string(title), "postgres: "+clusterName+": ") {
			_ = syscall.Kill(pid, syscall.SIGKILL) // fails only if it has just ended
		}
	}
}
