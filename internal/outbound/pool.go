package outbound

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"sync"
	"syscall"
	"time"
)

const (
	// A connection that has just carried a reply is not worth a system call to check.
	surelyOpenFor = 5 * time.Millisecond
	sweepEvery    = idleTimeout / 5
	writeChunk    = 256 << 10
)

// pool keeps idle HTTP/1.1 connections.
type pool struct {
	guard *Guard

	mu      sync.Mutex
	origins map[string]*origin
	idle    int
	sweeper *time.Timer
	closed  bool
}

type origin struct {
	idle        []*conn // oldest first
	multiplexed bool
	usedAt      time.Time
}

// conn is a connection on which each read and write must make progress in time.
type conn struct {
	net.Conn
	socket     *net.TCPConn
	pool       *pool
	origin     string
	silence    time.Duration
	idleSince  time.Time
	deadline   time.Time
	beforeRead func()
}

// allowSilence gives the peer its time from now. Moving a deadline is costly, so it is moved a little further than need be.
func (c *conn) allowSilence() {
	slack := c.silence / 32
	if spare := time.Until(c.deadline) - c.silence; spare < 0 || spare > slack {
		c.deadline = time.Now().Add(c.silence + slack)
		_ = c.socket.SetDeadline(c.deadline) // fails only on a closed socket, as the read or write will
	}
}

func (c *conn) Read(p []byte) (int, error) {
	if c.beforeRead != nil {
		c.beforeRead()
	}
	c.allowSilence()
	return c.Conn.Read(p)
}

func (c *conn) Write(p []byte) (written int, err error) {
	for written < len(p) && err == nil {
		c.allowSilence()
		var n int
		n, err = c.Conn.Write(p[written:min(written+writeChunk, len(p))])
		written += n
	}
	return written, err
}

// Close skips TLS's farewell, which could wait on a stalled peer.
func (c *conn) Close() error { return c.socket.Close() }

// stillOpen finds a connection that the peer closed while it was idle. A call is never retried, so it must not use one.
func (c *conn) stillOpen() (open bool) {
	if time.Since(c.idleSince) < surelyOpenFor {
		return true
	}
	if raw, err := c.socket.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			var unexpected [1]byte
			_, err := syscall.Read(int(fd), unexpected[:])
			open = errors.Is(err, syscall.EAGAIN)
		})
	}
	return open
}

func (p *pool) take(ctx context.Context, to *Endpoint) (*conn, error) {
	for {
		switch c, multiplexed := p.takeIdle(to.origin); {
		case multiplexed:
			return nil, errMultiplexed
		case c == nil:
			return p.dial(ctx, to)
		case c.stillOpen():
			return c, nil
		default:
			_ = c.Close()
		}
	}
}

func (p *pool) takeIdle(name string) (c *conn, multiplexed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch o := p.origins[name]; {
	case o == nil:
	case o.multiplexed:
		o.usedAt = time.Now()
		return nil, true
	case len(o.idle) > 0:
		c, o.idle = o.idle[len(o.idle)-1], o.idle[:len(o.idle)-1]
		p.idle--
	}
	return c, false
}

func (p *pool) dial(ctx context.Context, to *Endpoint) (*conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	socket, err := p.guard.DialContext(ctx, "tcp", to.address)
	if err != nil {
		return nil, err
	}
	c := &conn{Conn: socket, socket: socket.(*net.TCPConn), pool: p, origin: to.origin}
	if to.url.Scheme != "https" {
		return c, nil
	}
	secured := tls.Client(socket, &tls.Config{ServerName: to.url.Hostname(), NextProtos: []string{"h2", "http/1.1"}, RootCAs: p.guard.policy.Roots})
	c.Conn = secured
	if err = secured.HandshakeContext(ctx); err == nil && secured.ConnectionState().NegotiatedProtocol == "h2" {
		p.mu.Lock()
		p.originOf(to.origin).multiplexed = true
		p.mu.Unlock()
		err = errMultiplexed
	}
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

func (p *pool) originOf(name string) *origin {
	o := p.origins[name]
	if o == nil {
		o = &origin{usedAt: time.Now()}
		p.origins[name] = o
		if p.sweeper == nil && !p.closed {
			p.sweeper = time.AfterFunc(sweepEvery, func() { p.sweep(idleTimeout) })
		}
	}
	return o
}

func (p *pool) put(c *conn) {
	c.idleSince = time.Now()
	p.mu.Lock()
	defer p.mu.Unlock()
	o := p.originOf(c.origin)
	if p.closed || len(o.idle) == idlePerHost || p.idle == idleInAll {
		_ = c.Close()
		return
	}
	o.idle, o.usedAt = append(o.idle, c), c.idleSince
	p.idle++
}

func (p *pool) sweep(idleFor time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for name, o := range p.origins {
		for len(o.idle) > 0 && time.Since(o.idle[0].idleSince) >= idleFor {
			_ = o.idle[0].Close()
			o.idle = o.idle[1:]
			p.idle--
		}
		if len(o.idle) == 0 && time.Since(o.usedAt) >= idleFor {
			delete(p.origins, name)
		}
	}
	if len(p.origins) > 0 {
		p.sweeper.Reset(sweepEvery)
	} else if p.sweeper != nil {
		p.sweeper.Stop()
		p.sweeper = nil
	}
}

func (p *pool) close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.sweep(0)
}
