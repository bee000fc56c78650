package store

import (
	"context"
	"log/slog"
	"net"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/agora/agora/internal/fault"
)

// Silence is counted in pauses and not by the clock, so that a replica starved of CPU does not blame the database.
const (
	listenPause  = 250 * time.Millisecond
	silentPauses = 12
)

// link notices a database that has gone silent, and then fails every query at once instead of letting it hang.
// Only a query that succeeds breaks the silence, since a pooler or a recovering server answers logins alone.
// The feed's heartbeat is such a query, four times a second.
type link struct {
	heard atomic.Bool
	spell atomic.Pointer[spell]
}

// A spell of reachability ends, with its connections, when the database goes silent.
type spell struct {
	context.Context
	end context.CancelFunc
}

func newLink() *link {
	l := &link{}
	l.renew()
	return l
}

func (l *link) renew() {
	ctx, end := context.WithCancel(context.Background())
	l.spell.Store(&spell{ctx, end})
}

func (l *link) up() bool { return l.spell.Load().Err() == nil }

func (l *link) watch(ctx context.Context, log *slog.Logger) {
	for silent := 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(listenPause):
		}
		if silent++; l.heard.Swap(false) {
			silent = 0
		}
		switch {
		case silent == silentPauses:
			log.Error("the database does not answer; refusing requests until it does")
			l.spell.Load().end()
		case silent == 0 && !l.up():
			l.renew()
			log.Info("the database answers again")
		}
	}
}

func (l *link) refuseWhileDown(context.Context, *pgx.ConnConfig) error {
	if !l.up() {
		return fault.ErrUnavailable
	}
	return nil
}

// dial makes connections that end with the current spell. Those made between spells find out when the next begins.
func (l *link) dial(next pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		var during context.Context = l.spell.Load()
		if during.Err() != nil {
			during = context.Background()
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(during, cancel)()
		conn, err := next(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &linked{conn, context.AfterFunc(during, func() { _ = conn.Close() })}, nil
	}
}

type linked struct {
	net.Conn
	unlink func() bool
}

func (c *linked) Close() error {
	c.unlink()
	return c.Conn.Close()
}
