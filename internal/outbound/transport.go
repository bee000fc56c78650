package outbound

import (
	"crypto/tls"
	"net/http"
	"time"
)

const (
	idleTimeout    = 50 * time.Second
	idlePerHost    = 256
	idleInAll      = 4096
	maxHeaderBytes = 32 << 10
)

// NewTransport returns a transport that connects only through the guard, and never through a proxy.
func (g *Guard) NewTransport() *http.Transport {
	return &http.Transport{
		DialContext:            g.DialContext,
		TLSClientConfig:        &tls.Config{RootCAs: g.policy.Roots},
		ForceAttemptHTTP2:      true,
		DisableCompression:     true,
		TLSHandshakeTimeout:    dialTimeout,
		IdleConnTimeout:        idleTimeout,
		MaxIdleConns:           idleInAll,
		MaxIdleConnsPerHost:    idlePerHost,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
}
