package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	acquireTimeout = 10 * time.Second
	queryTimeout   = 30 * time.Second
)

// deadlines bounds every wait for a connection and every query, for a database that answers some and not others.
// pgx's tracing hooks are the one place that all of them pass.
type deadlines struct{}

type cancelKey struct{}

func startDeadline(ctx context.Context, after time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(ctx, after)
	return context.WithValue(ctx, cancelKey{}, cancel)
}

func endDeadline(ctx context.Context) { ctx.Value(cancelKey{}).(context.CancelFunc)() }

func (deadlines) TraceAcquireStart(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireStartData) context.Context {
	return startDeadline(ctx, acquireTimeout)
}

func (deadlines) TraceAcquireEnd(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireEndData) {
	endDeadline(ctx)
}

func (deadlines) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	return startDeadline(ctx, queryTimeout)
}

func (deadlines) TraceQueryEnd(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryEndData) {
	endDeadline(ctx)
}
