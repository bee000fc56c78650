package postgres

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const pidFileName = "postmaster.pid"

// pidFile is what a postmaster publishes about itself.
type pidFile struct {
	pid   int
	port  string
	ready bool
}

// readPIDFile leaves zero whatever is missing: the file is written in steps.
func readPIDFile(f folder) pidFile {
	const pidLine, portLine, statusLine = 0, 3, 7

	text, _ := os.ReadFile(filepath.Join(f.data(), pidFileName))
	var lines [statusLine + 1]string
	copy(lines[:], strings.Split(string(text), "\n"))
	pid, _ := strconv.Atoi(lines[pidLine])
	return pidFile{pid: pid, port: lines[portLine], ready: strings.TrimSpace(lines[statusLine]) == "ready"}
}

// foreign reports whether the file is from a server that Agora did not start.
func (p pidFile) foreign() bool { return p.port != "" && p.port != socketPort }
