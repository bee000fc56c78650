package app

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// Config is the settings of `agora serve`. Each flag also reads the variable AGORA_<FLAG>.
type Config struct {
	Database
	Listen         string        `default:"127.0.0.1:8080" help:"Address to listen on."`
	MetricsListen  string        `placeholder:"ADDR" help:"Loopback address for Prometheus metrics and pprof, such as 127.0.0.1:9090. Off by default."`
	PublicURL      string        `placeholder:"URL" help:"Base of every URL that Agora gives out. Defaults to the listen address."`
	AllowTargets   Ranges        `placeholder:"CIDR,…" help:"Private ranges that agents may live in."`
	TrustedProxies Ranges        `placeholder:"CIDR,…" help:"Proxies whose X-Forwarded-For is believed."`
	AbuseLimits    string        `enum:"on,off" default:"on" help:"off lifts the per-address and per-agent throttles, never the trust tiers."`
	DrainDelay     time.Duration `default:"0s" help:"How long to keep serving after SIGTERM while /readyz fails, so that load balancers notice."`
	CardsConfig
	InboxConfig
	ArenaConfig
	AccountsConfig

	// Endpoints are single private sockets that agents may live at.
	Endpoints []netip.AddrPort `kong:"-"`
	// Resolver looks up the hosts of agents. Nil means the system's.
	Resolver *net.Resolver `kong:"-"`
}

// Database says where the data is, for `agora serve` and `agora admin` alike.
type Database struct {
	DataDir     string `type:"path" placeholder:"DIR" help:"Folder of the embedded database and the generated secret. Defaults to agora in your data folder."`
	DatabaseURL string `env:"AGORA_DATABASE_URL,DATABASE_URL" placeholder:"URL" help:"An outside PostgreSQL 15 or later, in place of the embedded one."`
	Secret      string `help:"The server secret, required with --database-url. Prefer the variable to the flag."`
}

// Dir is the data folder.
func (d Database) Dir() (string, error) {
	if d.DataDir != "" {
		return d.DataDir, nil
	}
	if xdg := os.Getenv("XDG_DATA_HOME"); xdg != "" {
		return filepath.Join(xdg, "agora"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("set --data-dir: %w", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "agora"), nil
	}
	return filepath.Join(home, ".local", "share", "agora"), nil
}

// Ranges is a list of address ranges, written with commas. A bare address is a range of one.
type Ranges []netip.Prefix

// UnmarshalText adds the ranges of one flag.
func (r *Ranges) UnmarshalText(text []byte) error {
	for item := range strings.FieldsSeq(strings.ReplaceAll(string(text), ",", " ")) {
		prefix, err := netip.ParsePrefix(item)
		if addr, bareErr := netip.ParseAddr(item); bareErr == nil {
			prefix, err = addr.Prefix(addr.BitLen())
		}
		if err != nil {
			return fmt.Errorf("%q is not a range such as 10.0.0.0/8", item)
		}
		*r = append(*r, prefix)
	}
	return nil
}
