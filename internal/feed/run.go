package feed

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/agora/agora/gen/db"
)

const (
	reconnectPause = 200 * time.Millisecond
	wakePause      = 2 * time.Millisecond // lets a burst of wakes share one NOTIFY
	hintsPerNotify = 50                   // keeps a payload under PostgreSQL's 8,000 bytes
)

// Run listens and sends until ctx ends. It uses two connections of its own: a busy pool must not
// delay a heartbeat, and a pooler that breaks LISTEN must not be able to echo one.
func (f *Feed) Run(ctx context.Context) {
	listening := make(chan struct{}, 1)
	var both sync.WaitGroup
	both.Go(func() { f.stayConnected(ctx, "listener", f.listen, listening) })
	both.Go(func() { f.stayConnected(ctx, "sender", f.send, listening) })
	both.Wait()
}

func (f *Feed) stayConnected(ctx context.Context, role string, work func(context.Context, *pgx.Conn, chan struct{}) error, listening chan struct{}) {
	config := f.config.Copy()
	config.RuntimeParams["application_name"] = "agora feed " + role
	config.ConnectTimeout = silenceLimit
	for {
		if conn, err := pgx.ConnectConfig(ctx, config); err == nil {
			err = work(ctx, conn, listening)
			closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), reconnectPause)
			_ = conn.Close(closing)
			cancel()
			if ctx.Err() == nil {
				f.log.Warn("lost a connection of the change feed; reconnecting", "role", role, "error", err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(reconnectPause):
		}
	}
}

func (f *Feed) listen(ctx context.Context, conn *pgx.Conn, listening chan struct{}) error {
	defer f.heardUntil.Store(0)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(silenceLimit, cancel)
	defer watchdog.Stop()

	if err := db.New(conn).FeedListen(ctx); err != nil {
		return err
	}
	f.reportGap()
	select {
	case listening <- struct{}{}:
	default:
	}
	peers := map[string]time.Time{}
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		watchdog.Reset(silenceLimit)
		f.hear(notification.Payload, peers)
	}
}

func (f *Feed) hear(payload string, peers map[string]time.Time) {
	origin, lines, _ := strings.Cut(payload, "\n")
	for line := range strings.SplitSeq(lines, "\n") {
		topic, key, _ := strings.Cut(line, " ")
		switch {
		case topic == heartbeatTopic && origin == f.origin:
			sentAt, _ := strconv.ParseInt(key, 10, 64)
			f.heardUntil.Store(sentAt)
			f.markReady()
			maps.DeleteFunc(peers, func(_ string, heard time.Time) bool { return time.Since(heard) > silenceLimit })
		case topic == heartbeatTopic:
			peers[origin] = time.Now()
		case origin != f.origin:
			f.Deliver(Topic(topic), key)
		}
	}
	f.replicas.Store(int64(len(peers) + 1))
}

func (f *Feed) send(ctx context.Context, conn *pgx.Conn, listening chan struct{}) error {
	beat := time.NewTicker(heartbeatEvery)
	defer beat.Stop()
	for {
		var hints []hint
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-listening:
			hints = f.heartbeat()
		case <-beat.C:
			hints = f.heartbeat()
		case <-f.wakesWait:
			hints = f.takeWakes()
		}
		for some := range slices.Chunk(hints, hintsPerNotify) {
			sending, cancel := context.WithTimeout(ctx, silenceLimit)
			err := db.New(conn).FeedNotify(sending, payload(f.origin, some))
			cancel()
			if err != nil {
				return err
			}
		}
		time.Sleep(wakePause)
	}
}

func (f *Feed) heartbeat() []hint {
	return []hint{{heartbeatTopic, strconv.FormatInt(int64(time.Since(f.started)), 10)}}
}

func (f *Feed) takeWakes() []hint {
	f.wakesMu.Lock()
	defer f.wakesMu.Unlock()
	hints := slices.Collect(maps.Keys(f.wakes))
	clear(f.wakes)
	return hints
}
