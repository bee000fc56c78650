// Package outbound makes every connection to an address that a user chose.
package outbound

import (
	"context"
	"crypto/x509"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"

	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/site"
)

const (
	dialTimeout    = 10 * time.Second
	resolveTimeout = 2 * time.Second
)

// Why the guard refuses an address.
var (
	ErrPrivateAddress = errors.New("is a private address; an operator can allow its range with --allow-targets")
	ErrOwnAddress     = errors.New("points back at this Agora server")
)

// Policy says which addresses beyond the public ones may be reached.
type Policy struct {
	Ranges    []netip.Prefix   // --allow-targets
	Endpoints []netip.AddrPort // single sockets, for the demo agents
	Own       []netip.AddrPort // Agora's own listeners, refused even inside Ranges
	Site      site.URL
	Resolver  *net.Resolver  // nil for the system's
	Roots     *x509.CertPool // nil for the system's
}

// Guard is the one dialer. It checks the address of each connection as it is made,
// so that neither a redirect nor a changed DNS answer gets past it.
type Guard struct {
	policy Policy
	public *ssrf.Guardian
	dialer net.Dialer
}

// NewGuard returns a guard for the policy.
func NewGuard(policy Policy) *Guard {
	g := &Guard{policy: policy, public: ssrf.New()}
	g.dialer = net.Dialer{Timeout: dialTimeout, Resolver: policy.Resolver, Control: func(_, address string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return g.check(to)
	}}
	return g
}

// DialContext connects unless the address is refused.
func (g *Guard) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	return g.dialer.DialContext(ctx, network, address)
}

func (g *Guard) check(to netip.AddrPort) error {
	addr := to.Addr().Unmap().WithZone("")
	for _, own := range g.policy.Own {
		everywhere := own.Addr().IsUnspecified() && addr.IsLoopback()
		if own.Port() == to.Port() && (own.Addr().Unmap() == addr || addr.IsUnspecified() || everywhere) {
			return ErrOwnAddress
		}
	}
	if g.public.SafeAddr(addr) == nil || slices.Contains(g.policy.Endpoints, netip.AddrPortFrom(addr, to.Port())) ||
		slices.ContainsFunc(g.policy.Ranges, func(allowed netip.Prefix) bool { return allowed.Contains(addr) }) {
		return nil
	}
	return ErrPrivateAddress
}

// CheckURL tidies a URL that a user typed, and refuses one that the dialer is sure to refuse.
// A name that does not resolve yet passes: the dialer has the last word.
func (g *Guard) CheckURL(ctx context.Context, field, raw string) (*url.URL, error) {
	u, err := ParseURL(field, raw)
	if err != nil {
		return nil, err
	}
	if own, err := url.Parse(string(g.policy.Site)); err == nil && Origin(own) == Origin(u) {
		return nil, Refusal(field, ErrOwnAddress)
	}
	ctx, cancel := context.WithTimeout(ctx, resolveTimeout)
	defer cancel()
	addrs, _ := g.policy.Resolver.LookupNetIP(ctx, "ip", u.Hostname())
	for _, addr := range addrs {
		if err = g.check(netip.AddrPortFrom(addr, port(u))); !errors.Is(err, ErrPrivateAddress) {
			break
		}
	}
	if err != nil {
		return nil, Refusal(field, err)
	}
	return u, nil
}

// Refusal is the error for a field whose address the guard refused.
func Refusal(field string, reason error) *fault.Error {
	return fault.Field(field, "%v", reason).WithCode(fault.Invalid, "address_not_allowed")
}

// ParseURL reads an absolute http or https URL, without outer space or a fragment.
func ParseURL(field, raw string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || port(u) == 0:
		return nil, fault.Field(field, "must be a full http:// or https:// URL")
	case u.User != nil:
		return nil, fault.Field(field, "must not hold a user name or password")
	}
	u.Fragment, u.RawFragment = "", ""
	u.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20")
	return u, nil
}

// Origin is a URL's scheme, host and port, spelled one way.
func Origin(u *url.URL) string { return u.Scheme + "://" + hostPort(u) }

func hostPort(u *url.URL) string {
	return net.JoinHostPort(strings.TrimSuffix(strings.ToLower(u.Hostname()), "."), strconv.Itoa(int(port(u))))
}

// port is 0 when it is out of range.
func port(u *url.URL) uint16 {
	switch n, err := strconv.ParseUint(u.Port(), 10, 16); {
	case err == nil:
		return uint16(n)
	case u.Port() != "":
		return 0
	case u.Scheme == "https":
		return 443
	default:
		return 80
	}
}
