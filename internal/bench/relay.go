package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	agora "github.com/agora/agora/clients/go"
)

// Enough connected pairs that none reaches its 600 calls a minute.
const (
	relayCallers   = 512
	targetsForEach = 8
)

func init() {
	workloads = append(workloads,
		relayWorkload("relay-message", "1 KB calls and message replies, 64 connections", "calls/s", messageTraffic(1<<10), 64, 2),
		relayWorkload("relay-task", "1 KB calls, each reply a new task, 64 connections", "calls/s", taskTraffic(1<<10), 64, 1),
		relayWorkload("relay-large", "1 MiB calls and replies, 16 connections", "calls/s", messageTraffic(1<<20), 16, 1),
		relayWorkload("relay-stream", "streams of 100 events of 400 bytes, each a new task, 64 connections", "events/s", streamTraffic(400, 100), 64, 1),
		relayWorkload("relay-single", "1 KB calls and message replies, one at a time", "calls/s", messageTraffic(1<<10), 1, 0),
	)
}

// relayWorkload gives each gateway one core, which Agora shares with its PostgreSQL. goal is against Caddy.
func relayWorkload(name, about, unit string, t traffic, connections int, goal float64) workload {
	return workload{name: name, about: about, run: func(ctx context.Context, r *rig) error {
		target, err := r.serveTarget(ctx, t)
		if err != nil {
			return err
		}
		s, err := r.startAgora(ctx, siteOptions{oneCore: true})
		if err != nil {
			return err
		}
		pairs, err := s.connectPairs(ctx, "http://"+target+"/a2a")
		if err != nil {
			return err
		}
		if err := s.callEach(ctx, t, pairs); err != nil {
			return err
		}
		if err := r.leaveFirstCore(ctx); err != nil {
			return err
		}
		var calls atomic.Int64
		next := func() pair { return pairs[calls.Add(1)%int64(len(pairs))] }
		through := func(name string, goal float64, address string, gateway *process) contender {
			client := &fasthttp.HostClient{Addr: address, MaxIdemponentCallAttempts: 1, ReadTimeout: time.Minute}
			r.onEnd(func() error { client.CloseIdleConnections(); return nil })
			return contender{name: name, goal: goal, turn: func(ctx context.Context, length time.Duration) sample {
				return drive(ctx, length, gateway, connections, func(int) operation { return t.caller(client, next) })
			}}
		}
		throughPeer := func(name string, goal float64, p peer) contender {
			p.oneCore = true
			gateway, err := r.startPeer(ctx, p)
			if err != nil {
				return contender{name: name, err: err}
			}
			return through(name, goal, gateway.address, gateway)
		}
		contenders := []contender{
			through("Agora", 0, s.address, s.process),
			throughPeer("Caddy, access log", goal, caddyProxy(target)),
			throughPeer("nginx, auth_request", 0, nginxProxy(target, "auth_request /key;")),
			throughPeer("nginx, plain", 0, nginxProxy(target, "")),
		}
		if connections == 1 {
			contenders = append(contenders, through("no gateway", 0, target, s.process))
		}
		err = r.compare(ctx, comparison{title: "Relay on one core: " + about, unit: unit, contenders: contenders})
		r.report("  Agora and PostgreSQL then held %.0f MB.", s.memory()/1e6)
		return err
	}}
}

// callEach makes a first call for each pair, which fills Agora's caches.
func (s *site) callEach(ctx context.Context, t traffic, pairs []pair) error {
	client := &fasthttp.HostClient{Addr: s.address}
	defer client.CloseIdleConnections()
	return inParallel(ctx, len(pairs), func(_ context.Context, i int) error {
		_, err := t.caller(client, func() pair { return pairs[i] })()
		return err
	})
}

// connectPairs registers callers and targets, and connects each caller to a few. The pairs come in no order.
func (s *site) connectPairs(ctx context.Context, targetURL string) ([]pair, error) {
	callers, err := s.register(ctx, "caller", relayCallers, agora.NewAgent{})
	if err != nil {
		return nil, err
	}
	targets, err := s.register(ctx, "target", relayCallers, agora.NewAgent{URL: targetURL, AutoAcceptConnections: true})
	if err != nil {
		return nil, err
	}
	pairs := make([]pair, relayCallers*targetsForEach)
	order := rand.Perm(len(pairs))
	return pairs, inParallel(ctx, len(pairs), func(ctx context.Context, i int) error {
		caller, target := callers[i/targetsForEach], targets[(i/targetsForEach+i%targetsForEach)%len(targets)]
		pairs[order[i]] = pair{"Bearer " + caller.APIKey, "/relay/" + target.Slug}
		_, err := s.client.WithKey(caller.APIKey).RequestConnection(ctx, agora.ConnectionRequest{TargetAgentID: target.ID})
		return err
	})
}

func caddyProxy(target string) peer {
	return peer{path: "caddy", configName: "Caddyfile", args: []string{"run", "--config"}, config: fmt.Sprintf(`{
	admin off
	auto_https off
	persist_config off
}
http://{address} {
	bind 127.0.0.1
	log {
		output file {dir}/access.log
	}
	reverse_proxy %s {
		transport http {
			keepalive_idle_conns_per_host 256
			compression off
		}
	}
}
`, target)}
}

func nginxProxy(target, check string) peer {
	return nginx("worker_processes 1;", fmt.Sprintf(`
	upstream target { server %s; keepalive 256; keepalive_requests 100000000; }
	server {
		listen {address};
		client_max_body_size 16m;
		client_body_buffer_size 2m;
		proxy_http_version 1.1;
		proxy_buffering off;
		proxy_buffer_size 64k;
		proxy_busy_buffers_size 64k;
		proxy_buffers 4 64k;
		location / { %s proxy_pass http://target; proxy_set_header Connection ""; }
		location = /key {
			internal;
			proxy_pass http://target;
			proxy_pass_request_body off;
			proxy_set_header Content-Length "";
			proxy_set_header Connection "";
		}
	}`, target, check))
}
