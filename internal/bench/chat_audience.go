package bench

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"
)

// giveUpAfter is how long the streams may stay silent while messages are missing.
const giveUpAfter = 5 * time.Second

// audience is a crowd with its streams open on one broker.
type audience struct {
	crowd
	broker  *broker
	client  *fasthttp.HostClient
	streams []*chatStream
	sent    [][chatWriters]uint32 // by room and writer
}

func (r *rig) gather(ctx context.Context, b *broker, c crowd) (*audience, error) {
	a := &audience{
		crowd: c, broker: b, streams: make([]*chatStream, c.rooms*c.streams), sent: make([][chatWriters]uint32, c.rooms),
		client: &fasthttp.HostClient{Addr: b.address, MaxIdemponentCallAttempts: 1, ReadTimeout: time.Minute},
	}
	r.onEnd(func() error { a.leave(); return nil })
	return a, inParallel(ctx, len(a.streams), func(ctx context.Context, i int) (err error) {
		room := i / c.streams
		path, authorization := b.follow(room, i%c.streams%c.members)
		// A sample of the deliveries is timed: all that one stream in each hundred of a room gets.
		a.streams[i], err = openChatStream(ctx, "http://"+b.address+path, authorization, room, i%c.streams%100 == 0)
		return err
	})
}

func (a *audience) leave() {
	a.client.CloseIdleConnections()
	for _, s := range a.streams {
		if s != nil {
			_ = s.conn.Close()
		}
	}
}

// talk has the writers send for a turn, and waits for every delivery. Its value is deliveries a second, up to the last.
func (a *audience) talk(ctx context.Context, length time.Duration) sample {
	var accepted atomic.Int64
	cpuBefore, started := a.broker.cpu(), sinceStart()
	s := drive(ctx, length, a.broker.process, chatWriters, func(writer int) operation { return a.writer(writer, &accepted) })

	var all received
	wanted := int(accepted.Load()) * a.crowd.streams
	for {
		for _, stream := range a.streams {
			all.add(stream.take())
		}
		if all.count >= wanted || sinceStart()-max(all.lastAt, started+length) > giveUpAfter || ctx.Err() != nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	if all.count != wanted || all.failure != nil {
		s.failed += max(wanted-all.count, 1)
		s.failure = cmp.Or(s.failure, all.failure, fmt.Errorf("the streams got %d of %d deliveries", all.count, wanted))
	}
	s.value = float64(all.count) / max(all.lastAt-started, length).Seconds()
	s.cpu = (a.broker.cpu() - cpuBefore) / time.Duration(max(all.count, 1))
	s.p50, s.p99 = percentiles(all.latencies)
	return s
}

// writer returns an operation that sends one message. Each writer goes round all the rooms, from a start of its own.
func (a *audience) writer(writer int, accepted *atomic.Int64) operation {
	var request fasthttp.Request
	var response fasthttp.Response
	request.Header.SetMethod(http.MethodPost)
	request.Header.SetContentType("application/json")
	var content []byte
	count := 0
	return func() (int, error) {
		count++
		room := (writer*a.rooms/chatWriters + count) % a.rooms
		content = stamp{room, writer, a.sent[room][writer], sinceStart()}.appendContent(content[:0])
		a.broker.send(&request, room, writer%a.members, a.dmEvery > 0 && count%a.dmEvery == 0, content)
		request.SetHost(a.client.Addr)
		if err := a.client.Do(&request, &response); err != nil {
			return 0, err
		}
		if response.StatusCode() >= http.StatusMultipleChoices {
			return 0, fmt.Errorf("got status %d and %.200q", response.StatusCode(), response.Body())
		}
		a.sent[room][writer]++
		accepted.Add(1)
		return 1, nil
	}
}
