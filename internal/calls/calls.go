// Package calls is the log of relayed calls. It is written behind, and holds no bodies.
package calls

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/page"
	"github.com/agora/agora/internal/registry"
	"github.com/agora/agora/internal/store"
)

const (
	retention    = 30 * 24 * time.Hour
	maxUnwritten = 200_000
)

// Entry is one call.
type Entry = db.CallAppendParams

// Log records and lists calls. Its Flush must be called regularly, by one goroutine.
type Log struct {
	Store    *store.Store
	Registry *registry.Service

	mu      sync.Mutex
	fresh   []Entry
	dropped int

	writing []Entry
}

// Record adds a call, without waiting for the database.
func (l *Log) Record(entry Entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.fresh) < maxUnwritten {
		l.fresh = append(l.fresh, entry)
	} else {
		l.dropped++
	}
}

// Flush writes the recorded calls.
func (l *Log) Flush(ctx context.Context) error {
	if err := l.write(ctx); err != nil {
		return err
	}
	l.mu.Lock()
	l.fresh, l.writing = l.writing, l.fresh
	dropped := l.dropped
	l.dropped = 0
	l.mu.Unlock()
	if err := l.write(ctx); err != nil || dropped == 0 {
		return err
	}
	return fmt.Errorf("left %d calls out of the log while the database was behind", dropped)
}

// write keeps a failed batch as it is, so a duplicate means that all of it was committed after all.
func (l *Log) write(ctx context.Context) error {
	if len(l.writing) == 0 {
		return nil
	}
	// In the order of an index, neighbours land on a page that PostgreSQL has just read.
	slices.SortFunc(l.writing, func(a, b Entry) int { return bytes.Compare(a.CallerID[:], b.CallerID[:]) })
	if _, err := l.Store.CallAppend(ctx, l.writing); err != nil && !store.Violates(err, "calls_by_caller") {
		return err
	}
	l.writing = l.writing[:0]
	return nil
}

// List returns a page of the acting agent's calls, newest first.
func (l *Log) List(ctx context.Context, by actor.Actor, query api.ListCallsParams) (list api.CallList, err error) {
	p, err := page.ByCursor(query.Cursor, query.Limit)
	if err != nil {
		return list, err
	}
	rows, err := l.Store.CallList(ctx, db.CallListParams{
		AgentID: by.Agent.ID, Made: query.Direction != api.CallsReceived, Received: query.Direction != api.CallsMade,
		Before: p.Before, PageSize: p.Fetch(),
	})
	if err != nil {
		return list, err
	}
	rows, list.NextCursor = p.Cut(rows, func(row db.Call) uuid.UUID { return row.ID })
	var ids []uuid.UUID
	for _, row := range rows {
		ids = append(ids, row.CallerID, row.TargetID)
	}
	agents, err := l.Registry.Summaries(ctx, ids)
	list.Calls = make([]api.Call, len(rows))
	for i, row := range rows {
		list.Calls[i] = api.Call{
			ID: row.ID, CallerID: row.CallerID, TargetID: row.TargetID, CallerSlug: agents[row.CallerID].Slug, TargetSlug: agents[row.TargetID].Slug,
			Method: row.Method, TrustLevel: row.TrustLevel, Status: row.Status, LatencyMs: row.LatencyMs,
			CreatedAt: store.TimeOf(row.ID),
		}
	}
	return list, err
}

// Prune removes the calls that are past their retention.
func (l *Log) Prune(ctx context.Context) error {
	before := store.FirstIDAt(time.Now().Add(-retention))
	return store.InBatches(func(most int) (int64, error) { return l.Store.CallPrune(ctx, before, most) })
}
