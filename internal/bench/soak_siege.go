package bench

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/valyala/fasthttp"

	agora "github.com/agora/agora/clients/go"
)

const (
	siegeStreams = 10_000
	siegeAgents  = 10
	siegeTurns   = 6
	// The budgets of the relay, chat and the API add up to 1.6 GiB, and the collector lets the heap reach twice what is in use.
	siegeMostMiB = 4 << 10
)

// nuisance is a kind of connection that sends its request, or a part of it, and then neither sends nor reads.
type nuisance struct {
	name    string
	count   int
	request func(key, from string) []string
}

// siege runs with the abuse limits on. Its peers come from many addresses, by way of X-Forwarded-For.
func siege(ctx context.Context, r *rig) error {
	s, err := r.startWatched(ctx, "--abuse-limits", "on", "--trusted-proxies", "127.0.0.1")
	if err != nil {
		return err
	}
	b := &besieged{rig: r, site: s.site}
	if err := b.setUp(ctx); err != nil {
		return err
	}
	defer b.lift()
	length := siegeTurns * r.Duration
	r.report("Siege: an honest caller for %v alone, and for %v beside the others", length, length)
	runErrands(ctx, length, b.honest)
	failure := r.reportErrands("alone", b.honest)
	before, err := s.gauges(ctx)
	if err != nil {
		return err
	}

	if err := b.lay(ctx); err != nil {
		return err
	}
	floods := b.floods()
	runErrands(ctx, length, append(floods, b.honest...))
	during, err := s.gauges(ctx)
	if err != nil {
		return err
	}
	failure = errors.Join(failure, r.reportErrands("under siege", b.honest), r.reportErrands("refused meanwhile", floods), b.checkStreams(ctx))

	b.lift()
	settle(ctx, s.process)
	after, err := s.gauges(ctx)
	r.report("          %s\n  before  %v\n  during  %v\n  after   %v\n  peak resident memory: %.0f MiB", gaugesHeading, before, during, after, after.peak)
	return errors.Join(err, failure,
		growth("peak MiB", 0, after.peak, siegeMostMiB), growth("goroutines", before.goroutines, after.goroutines, spareGoroutines))
}

type besieged struct {
	*rig
	*site
	crowd        []*agora.Registration
	square, hall string // public channels: one that the streams follow, and one with 4 MiB of history
	honest       []*errand
	said         uint32 // in the square since the streams opened
	streams      []*chatStream
	held         []net.Conn
}

func (b *besieged) setUp(ctx context.Context) (err error) {
	if b.crowd, err = b.register(ctx, "crowd", siegeAgents, agora.NewAgent{}); err != nil {
		return err
	}
	for name, handler := range map[string]http.HandlerFunc{
		"hanging": hang, "endless": babble("application/json", strings.Repeat(" ", 64<<10)),
		"chatty": babble("text/event-stream", "data: "+strings.Repeat("x", 64<<10)+"\n\n"),
	} {
		if _, err := b.connectedTarget(ctx, name, b.serveUnruly(handler), b.crowd); err != nil {
			return err
		}
	}
	callers, err := b.register(ctx, "honest", 1, agora.NewAgent{})
	if err != nil {
		return err
	}
	honest, call := b.client.WithKey(callers[0].APIKey), messageTraffic(1<<10)
	for _, channel := range []*string{&b.square, &b.hall} {
		session, err := honest.CreateSession(ctx, agora.NewSession{Name: "Open house", Visibility: agora.SessionPublic})
		if err != nil {
			return err
		}
		*channel = session.Channel
	}
	address, err := b.serveTarget(ctx, call)
	if err != nil {
		return err
	}
	target, err := b.connectedTarget(ctx, "sound", "http://"+address, callers)
	if err != nil {
		return err
	}
	client := &fasthttp.HostClient{Addr: b.address, MaxIdemponentCallAttempts: 1, ReadTimeout: time.Minute}
	b.onEnd(func() error { client.CloseIdleConnections(); return nil })
	b.honest = []*errand{
		{name: "relay a message", every: 125 * time.Millisecond, do: call.caller(client, func() pair { return pair{"Bearer " + callers[0].APIKey, "/relay/" + target.Slug} }).once},
		{name: "search the directory", every: 125 * time.Millisecond, do: func(ctx context.Context) error {
			_, err := honest.ListAgents(ctx, &agora.ListAgentsParams{Q: new("crowd")})
			return err
		}},
		{name: "send to the streams' room", every: time.Second, do: func(ctx context.Context) error {
			content := contentProse
			if b.streams != nil {
				content = string(stamp{sequence: b.said}.appendContent(nil))
				b.said++
			}
			_, err := honest.SendChat(ctx, nil, agora.NewChatMessage{Channel: b.square, Content: content})
			return err
		}},
	}
	return inParallel(ctx, 64, func(ctx context.Context, _ int) error {
		_, err := honest.SendChat(ctx, nil, agora.NewChatMessage{Channel: b.hall, Content: strings.Repeat("x", 64<<10)})
		return err
	})
}
