package bench

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"
)

func (b *besieged) nuisances() []nuisance {
	filler := strings.Repeat(" ", 8*mebibyte)
	get := func(path string) func(_, from string) []string {
		return func(_, from string) []string { return []string{rawRequest(http.MethodGet, path, "", from, 0)} }
	}
	call := func(slug string) func(key, from string) []string {
		return func(key, from string) []string {
			return []string{rawRequest(http.MethodPost, "/relay/"+slug, key, from, len(smallCall)), smallCall}
		}
	}
	return []nuisance{
		{"streams that do not read 4 MiB of history", 250, get("/api/chat/ws/" + b.hall)},
		{"callers that do not read a page of 4 MiB", 500, get("/api/chat/sync?channel=" + b.hall)},
		{"JSON bodies that stop just short of 1 MiB", 1000, func(_, from string) []string {
			return []string{rawRequest(http.MethodPost, "/api/agents", "", from, mebibyte), filler[:mebibyte-1]}
		}},
		{"relayed bodies that stop at 8 MiB", 100, func(key, from string) []string {
			return []string{rawRequest(http.MethodPost, "/relay/hanging-0", key, from, 16*mebibyte), filler}
		}},
		{"calls to a target that hangs", 1100, call("hanging-0")},
		{"calls to a target whose reply never ends", 50, call("endless-0")},
		{"unread calls to a target whose events never end", 50, call("chatty-0")},
	}
}

// lay opens the streams, and then the nuisances.
func (b *besieged) lay(ctx context.Context) error {
	b.streams = make([]*chatStream, siegeStreams)
	b.report("  %6d streams that keep up", siegeStreams)
	err := inParallel(ctx, siegeStreams, func(ctx context.Context, i int) (err error) {
		b.streams[i], err = openChatStream(ctx, b.url+"/api/chat/ws/"+b.square, "Bearer "+b.crowd[i%siegeAgents].APIKey, 0, false)
		return err
	})
	if err != nil {
		return err
	}
	for _, n := range b.nuisances() {
		b.report("  %6d %s", n.count, n.name)
		for i := range n.count {
			conn, err := b.open(ctx, n.request(b.crowd[i%siegeAgents].APIKey, fmt.Sprint("192.0.2.", i%50))...)
			if err != nil {
				return err
			}
			b.held = append(b.held, conn)
		}
	}
	return nil
}

func (b *besieged) floods() (floods []*errand) {
	for name, prefix := range map[string]string{"wrong API keys": "oag_", "wrong session keys": "s_0."} {
		floods = append(floods, &errand{name: name + ", 16 at a time", every: 50 * time.Millisecond, do: func(ctx context.Context) error {
			return inParallel(ctx, setUpWorkers, func(ctx context.Context, _ int) error { return b.sendWrongKey(ctx, prefix) })
		}})
	}
	return floods
}

// checkStreams fails unless each stream is still open, and has had every message in order.
func (b *besieged) checkStreams(ctx context.Context) error {
	var all received
	wanted := int(b.said) * siegeStreams
	for started := time.Now(); all.count < wanted && time.Since(started) < giveUpAfter && ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		for _, stream := range b.streams {
			all.add(stream.take())
		}
	}
	b.report("  the streams got %d of %d deliveries", all.count, wanted)
	if all.count != wanted {
		return cmp.Or(all.failure, fmt.Errorf("the streams lack %d deliveries", wanted-all.count))
	}
	return all.failure
}

// lift hangs up every connection of the siege.
func (b *besieged) lift() {
	for _, stream := range b.streams {
		if stream != nil && stream.conn != nil {
			_ = stream.conn.Close()
		}
	}
	for _, conn := range b.held {
		_ = conn.Close()
	}
}
