package httpapi

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// clientAddr follows X-Forwarded-For from the right for as long as each hop is a trusted proxy.
func (rt *Router) clientAddr(r *http.Request) netip.Addr {
	addr := parseAddr(r.RemoteAddr)
	if !rt.isTrustedProxy(addr) {
		return addr
	}
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header["X-Forwarded-For"], ","), ",")) {
		next := parseAddr(strings.TrimSpace(hop))
		if !next.IsValid() || !rt.isTrustedProxy(addr) {
			break
		}
		addr = next
	}
	return addr
}

func (rt *Router) isTrustedProxy(addr netip.Addr) bool {
	return slices.ContainsFunc(rt.trustedProxies, func(proxies netip.Prefix) bool { return proxies.Contains(addr) })
}

// parseAddr reads an address with or without a port.
func parseAddr(text string) netip.Addr {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap()
	}
	addr, _ := netip.ParseAddr(text)
	return addr.Unmap()
}
