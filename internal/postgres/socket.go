package postgres

import (
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"strings"
	"time"
)

const (
	// socketPort only names the socket file; no TCP port is opened. Being unusual,
	// it tells our pid files from those of a server that someone started by hand.
	socketPort = "24672"
	socketName = ".s.PGSQL." + socketPort

	// maxSocketPath is the limit on macOS. Linux allows four bytes more.
	maxSocketPath = 103
)

// socketDir is a path to the socket's directory that fits a socket address and a URL.
type socketDir struct {
	path  string
	close func() error
}

func openSocketDir(dir string) (socketDir, error) {
	// Commas and quotes are syntax in PostgreSQL's lists of hosts and directories.
	if len(filepath.Join(dir, socketName)) <= maxSocketPath && !strings.ContainsAny(dir, `,"`) {
		return socketDir{dir, func() error { return nil }}, nil
	}
	alias, release, err := shortAlias(dir)
	if err != nil {
		return socketDir{}, fmt.Errorf("make a short path to the socket in %s: %w", dir, err)
	}
	return socketDir{alias, release}, nil
}

func (s socketDir) url(database string) string {
	query := url.Values{"host": {s.path}, "port": {socketPort}, "user": {superuser}, "sslmode": {"disable"}}
	u := url.URL{
		Scheme:   "postgres",
		Path:     "/" + database,
		RawQuery: strings.ReplaceAll(query.Encode(), "+", "%20"), // libpq reads + literally
	}
	return u.String()
}

func (s socketDir) hasListener() bool {
	conn, err := net.DialTimeout("unix", filepath.Join(s.path, socketName), time.Second)
	if err != nil {
		return false
	}
	_ = conn.Close()
	return true
}
