package bench

import (
	"context"
	"time"
)

const chatWriters = 32

// crowd is who takes part in a chat workload.
type crowd struct {
	rooms, members int // members of each room
	streams        int // on each room
	dmEvery        int // every so many messages is a DM; 0 for none
}

func init() {
	workloads = append(workloads,
		chatWorkload("chat-fanout", "1,000 streams on one channel, 32 writers", crowd{rooms: 1, members: chatWriters, streams: 1000}, "deliveries/s", 2),
		chatWorkload("chat-send", "one channel, 32 writers, 2 streams", crowd{rooms: 1, members: chatWriters, streams: 2}, "messages/s", 0.5),
		chatWorkload("chat-rooms", "1,000 channels of 2, 32 writers, a third DMs", crowd{rooms: 1000, members: 2, streams: 2, dmEvery: 3}, "messages/s", 0.5),
		workload{name: "chat-idle", about: "memory of 5,000 idle streams on 500 channels", run: measureIdleStreams},
	)
}

// chatServers are the contenders. Only Agora stores what it delivers.
var chatServers = []struct {
	name    string
	hasGoal bool
	start   func(*rig, context.Context, crowd) (*broker, error)
}{
	{"Agora, durable", false, (*rig).agoraBroker},
	{"Centrifugo, in memory", true, (*rig).centrifugoBroker},
	{"nginx with Nchan, in memory", false, (*rig).nchanBroker},
}

// chatWorkload counts what the streams received and checked. Its latencies run from a send to a delivery.
func chatWorkload(name, about string, c crowd, unit string, goal float64) workload {
	return workload{name: name, about: about, run: func(ctx context.Context, r *rig) error {
		deliveriesEach := 1
		if unit == "messages/s" {
			deliveriesEach = c.streams
		}
		contenders := make([]contender, len(chatServers))
		for i, server := range chatServers {
			var a *audience
			b, err := server.start(r, ctx, c)
			if err == nil {
				a, err = r.gather(ctx, b, c)
			}
			contenders[i] = contender{name: server.name, err: err, turn: func(ctx context.Context, length time.Duration) sample {
				s := a.talk(ctx, length)
				s.value, s.cpu = s.value/float64(deliveriesEach), s.cpu*time.Duration(deliveriesEach)
				return s
			}}
			if server.hasGoal {
				contenders[i].goal = goal
			}
		}
		return r.compare(ctx, comparison{title: "Chat, 220-byte messages: " + about, unit: unit, contenders: contenders})
	}}
}

// measureIdleStreams starts each server afresh for each turn, since none gives memory back at once.
func measureIdleStreams(ctx context.Context, r *rig) error {
	c := crowd{rooms: 500, members: 2, streams: 10}
	contenders := make([]contender, len(chatServers))
	for i, server := range chatServers {
		b, err := server.start(r, ctx, c) // the first turn's, which also shows whether the peer is installed
		contenders[i] = contender{name: server.name, err: err, turn: func(ctx context.Context, _ time.Duration) sample {
			if b == nil {
				if b, err = server.start(r, ctx, c); err != nil {
					return sample{failed: 1, failure: err}
				}
			}
			defer func() { b.stop(); b = nil }()
			settle(ctx, b.process)
			before := b.memory()
			a, err := r.gather(ctx, b, c)
			if err != nil {
				return sample{failed: 1, failure: err}
			}
			defer a.leave()
			settle(ctx, b.process)
			grown := b.memory() - before
			proof := a.talk(ctx, warmUp) // that the streams are alive
			return sample{value: grown / 1000 / float64(len(a.streams)), failed: proof.failed, failure: proof.failure}
		}}
		if server.hasGoal {
			contenders[i].goal = 2
		}
	}
	return r.compare(ctx, comparison{
		title: "Chat: 5,000 idle streams on 500 channels, PostgreSQL included", unit: "KB a stream", lowerIsBetter: true, noWarmUp: true, contenders: contenders,
	})
}
