package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"
	"uuid"

	"github.com/valyala/fasthttp"
	"golang.org/x/sync/errgroup"

	agora "github.com/agora/agora/clients/go"
)

// Enough connected pairs that none reaches its 600 calls a minute.
const (
	inboxes      = 8
	inboxCallers = 64
)

func init() {
	workloads = append(workloads,
		inboxWorkload("inbox-many", "blocking 1 KB calls that long-polling workers answer, 64 connections", 64),
		inboxWorkload("inbox-single", "blocking 1 KB calls that long-polling workers answer, one at a time", 1),
	)
}

// inboxWorkload times whole round trips: a task is stored, leased, answered and returned to its caller.
func inboxWorkload(name, about string, connections int) workload {
	return workload{name: name, about: about, run: func(ctx context.Context, r *rig) error {
		s, err := r.startAgora(ctx, siteOptions{oneCore: true})
		if err != nil {
			return err
		}
		targets, err := s.register(ctx, "target", inboxes, agora.NewAgent{AutoAcceptConnections: true})
		if err != nil {
			return err
		}
		pairs, err := s.connectCallers(ctx, targets)
		if err != nil {
			return err
		}
		if err := r.leaveFirstCore(ctx); err != nil {
			return err
		}
		working, stop := context.WithCancel(ctx)
		defer stop()
		var workers errgroup.Group
		for i := range max(connections, inboxes) {
			workers.Go(func() error { return echoTasks(working, s.client.WithKey(targets[i%inboxes].APIKey)) })
		}
		client := &fasthttp.HostClient{Addr: s.address, MaxIdemponentCallAttempts: 1, ReadTimeout: time.Minute}
		defer client.CloseIdleConnections()
		var calls atomic.Int64
		next := func() pair { return pairs[calls.Add(1)%int64(len(pairs))] }
		err = r.compare(ctx, comparison{title: "Inbox on one core: " + about, unit: "round trips/s", contenders: []contender{{
			name: "Agora",
			turn: func(ctx context.Context, length time.Duration) sample {
				return drive(ctx, length, s.process, connections, func(int) operation { return inboxCaller(client, next) })
			},
		}}})
		stop()
		return errors.Join(err, workers.Wait())
	}}
}

// echoTasks answers each task with its own text, until ctx ends.
func echoTasks(ctx context.Context, client *agora.Client) error {
	for {
		inbox, err := client.CheckInbox(ctx, &agora.CheckInboxParams{Limit: new(1), Wait: new(30)})
		if err == nil && len(inbox.Tasks) > 0 {
			_, err = client.AnswerTask(ctx, inbox.Tasks[0].ID, agora.TaskAnswer{Text: inbox.Tasks[0].Text})
		}
		if ctx.Err() != nil {
			return nil //nolint:nilerr // being stopped is no failure
		}
		if err != nil {
			return fmt.Errorf("a worker failed: %w", err)
		}
	}
}

// connectCallers registers callers, and connects each to every target.
func (s *site) connectCallers(ctx context.Context, targets []*agora.Registration) ([]pair, error) {
	callers, err := s.register(ctx, "caller", inboxCallers, agora.NewAgent{})
	if err != nil {
		return nil, err
	}
	pairs := make([]pair, len(callers)*len(targets))
	return pairs, inParallel(ctx, len(pairs), func(ctx context.Context, i int) error {
		caller, target := callers[i/len(targets)], targets[i%len(targets)]
		pairs[i] = pair{"Bearer " + caller.APIKey, "/relay/" + target.Slug}
		_, err := s.client.WithKey(caller.APIKey).RequestConnection(ctx, agora.ConnectionRequest{TargetAgentID: target.ID})
		return err
	})
}

// inboxCaller returns an operation that makes a blocking call, and checks that its own text comes back as the result.
func inboxCaller(client *fasthttp.HostClient, next func() pair) operation {
	call := newTemplate(`{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"configuration":{"historyLength":0},"message":{"messageId":"`+callID+
		`","role":"ROLE_USER","parts":[{"text":"`+callID+` %s"}]}}}`, 1<<10)
	var request fasthttp.Request
	var response fasthttp.Response
	request.Header.SetMethod(http.MethodPost)
	return func() (int, error) {
		p, id := next(), []byte(uuid.New().String())
		request.SetRequestURI("http://" + client.Addr + p.path)
		request.Header.Set("Authorization", p.authorization)
		request.SetBodyRaw(call.fill(call.text, id))
		if err := client.Do(&request, &response); err != nil {
			return 0, err
		}
		if reply := response.Body(); !bytes.Contains(reply, id) || !bytes.Contains(reply, []byte("TASK_STATE_COMPLETED")) {
			return 0, fmt.Errorf("got status %d and %.200q", response.StatusCode(), reply)
		}
		return 1, nil
	}
}
