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

// tracer bounds every wait for a connection and every query, and tells the link of each success.
// pgx's tracing hooks are the one place that all of them pass.
type tracer struct{ link *link }

type cancelKey struct{}

func startDeadline(ctx context.Context, after time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(ctx, after)
	return context.WithValue(ctx, cancelKey{}, cancel)
}

func endDeadline(ctx context.Context) { ctx.Value(cancelKey{}).(context.CancelFunc)() }

func (tracer) TraceAcquireStart(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireStartData) context.Context {
	return startDeadline(ctx, acquireTimeout)
}

func (tracer) TraceAcquireEnd(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireEndData) {
	endDeadline(ctx)
}

func (tracer) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	return startDeadline(ctx, queryTimeout)
}

func (t tracer) TraceQueryEnd(ctx context.Context, _ *pgx.Conn, outcome pgx.TraceQueryEndData) {
	endDeadline(ctx)
	if outcome.Err == nil {
		t.link.heard.Store(true)
	}
}
