package apitest

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"
)

// DatabaseProxy stands between servers and their database, and can hold its replies back.
// Queries still get through, so a commit can succeed without the server hearing of it.
type DatabaseProxy struct {
	URL string

	changed *sync.Cond
	stalled []byte // what the startup message of a stalled connection holds; nil for none
}

// ProxyDatabase runs a proxy on loopback until the test ends.
func ProxyDatabase(t testing.TB, url string) *DatabaseProxy {
	config, err := pgconn.ParseConfig(url)
	require.NoError(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p := &DatabaseProxy{
		URL:     fmt.Sprintf("postgres://%s@%s/%s?sslmode=disable", config.User, listener.Addr(), config.Database),
		changed: sync.NewCond(new(sync.Mutex)),
	}
	t.Cleanup(func() { _ = listener.Close(); p.Resume() })
	network, address := pgconn.NetworkAddress(config.Host, config.Port)
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go p.carry(client, network, address)
		}
	}()
	return p
}

// Stall holds the replies to every connection, old or new, whose application_name starts with name.
func (p *DatabaseProxy) Stall(name string) { p.set([]byte("application_name\x00" + name)) }

// Resume passes on what was held.
func (p *DatabaseProxy) Resume() { p.set(nil) }

func (p *DatabaseProxy) set(stalled []byte) {
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	p.stalled = stalled
	p.changed.Broadcast()
}

func (p *DatabaseProxy) carry(client net.Conn, network, address string) {
	defer func() { _ = client.Close() }()
	startup := make([]byte, 1024)
	n, err := client.Read(startup)
	if err != nil {
		return
	}
	server, err := net.Dial(network, address) //nolint:noctx // a local socket
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, io.MultiReader(bytes.NewReader(startup[:n]), client))
		_ = server.Close()
	}()
	_, _ = io.Copy(heldWriter{p, startup[:n], client}, server)
}

type heldWriter struct {
	proxy   *DatabaseProxy
	startup []byte
	to      io.Writer
}

func (w heldWriter) Write(reply []byte) (int, error) {
	p := w.proxy
	p.changed.L.Lock()
	for p.stalled != nil && bytes.Contains(w.startup, p.stalled) {
		p.changed.Wait()
	}
	p.changed.L.Unlock()
	return w.to.Write(reply)
}
