package e2e

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// desk is an agent called "desk" that has no URL, and a connected caller.
type desk struct {
	t              *testing.T
	server         *apitest.Server
	agent          *apitest.Agent
	worker, caller *agora.Client
	log            *apitest.Log
}

func newDesk(t *testing.T) desk {
	s := apitest.Start(t)
	agent, caller := s.Register("desk"), s.Register("caller")
	s.Connect(caller, agent)
	return desk{t, s, agent, goClient(t, s, agent.APIKey), goClient(t, s, caller.APIKey), &apitest.Log{}}
}

// serve runs a worker until stop, which returns what ServeInbox did.
func (d desk) serve(options agora.InboxOptions, handle agora.TaskHandler) (stop func() error) {
	ctx, cancel := context.WithCancel(d.t.Context())
	options.Log = slog.New(slog.NewTextHandler(d.log, nil))
	ended := make(chan error, 1)
	go func() { ended <- d.worker.ServeInbox(ctx, &options, handle) }()
	stop = sync.OnceValue(func() error { cancel(); return <-ended })
	d.t.Cleanup(func() { assert.NoError(d.t, stop()) })
	return stop
}

func (d desk) ask(text string) *agora.Answer {
	return apitest.Must(d.caller.Ask(d.t.Context(), "desk", text))
}

func (d desk) leave(text string) *agora.Answer {
	return apitest.Must(d.caller.Send(d.t.Context(), "desk", agora.Question{Text: text, NoWait: true}))
}

func TestClientWorkerAnswersAsManyAtOnceAsItMay(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	var inHand, most atomic.Int32
	full := make(chan struct{})
	fill := sync.OnceFunc(func() { close(full) })
	d.serve(agora.InboxOptions{Concurrency: 3}, func(_ context.Context, task agora.InboxTask) (agora.TaskAnswer, error) {
		defer inHand.Add(-1)
		if now := inHand.Add(1); now >= 3 {
			most.Store(max(now, most.Load()))
			fill()
		}
		<-full
		return agora.TaskAnswer{Text: task.From.Slug + " said " + task.Text}, nil
	})
	var callers sync.WaitGroup
	for i := range 12 {
		callers.Go(func() { assert.Equal(t, fmt.Sprint("caller said ", i), d.ask(fmt.Sprint(i)).Text) })
	}
	callers.Wait()
	assert.EqualValues(t, 3, most.Load())
}

func TestClientWorkerFailsATaskAndKeepsTheCause(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.serve(agora.InboxOptions{}, func(_ context.Context, task agora.InboxTask) (answer agora.TaskAnswer, err error) {
		switch task.Text {
		case "error":
			err = errors.New("secret error")
		case "panic":
			panic("secret panic")
		case "huge":
			answer.Text = strings.Repeat("secret", 200_000)
		case "not JSON":
			answer.Parts = agora.TaskParts{{Data: func() {}}}
		}
		return answer, err
	})
	for text, logged := range map[string]string{"error": "secret error", "panic": "secret panic", "huge": "413", "not JSON": "unsupported type", "empty": "400"} {
		answer := d.ask(text)
		assert.Equal(t, agora.TaskFailed, answer.State, text)
		assert.NotContains(t, string(answer.Result), "secret", text)
		assert.Contains(t, d.log.String(), logged, text)
	}
}

// flaky fails the requests that drop picks, as a broken network would.
type flaky struct {
	*http.Client
	drop func(*http.Request) bool
}

func (f flaky) Do(r *http.Request) (*http.Response, error) {
	if f.drop(r) {
		return nil, errors.New("the network is down")
	}
	return f.Client.Do(r)
}

func (d *desk) dropping(drop func(*http.Request) bool) {
	d.worker = apitest.Must(agora.New(d.server.URL, d.agent.APIKey, agora.WithHTTPClient(flaky{apitest.HTTP(d.t, ""), drop})))
	d.worker.Retry = agora.Retry{}
}

func TestClientWorkerOutlastsAnOutage(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	var sent, handled atomic.Int32
	d.dropping(func(*http.Request) bool { return sent.Add(1)%3 != 0 })
	d.serve(agora.InboxOptions{}, func(context.Context, agora.InboxTask) (agora.TaskAnswer, error) {
		return agora.TaskAnswer{Text: fmt.Sprint(handled.Add(1))}, nil
	})
	assert.Equal(t, "1", d.ask("hello").Text)
}

func TestClientWorkerHoldsASlowTaskUntilItIsCanceled(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	const lease = 2 * time.Second
	var renewals, started atomic.Int32
	outlasted, abandoned := make(chan struct{}), make(chan struct{}, 2)
	d.dropping(func(r *http.Request) bool {
		if r.Method == http.MethodPost && renewals.Add(1) == 4 {
			close(outlasted)
		}
		return false
	})
	d.serve(agora.InboxOptions{Lease: lease, Concurrency: 2}, func(ctx context.Context, _ agora.InboxTask) (agora.TaskAnswer, error) {
		started.Add(1)
		<-ctx.Done()
		abandoned <- struct{}{}
		return agora.TaskAnswer{}, ctx.Err()
	})
	task := d.leave("slow")
	<-outlasted
	assert.EqualValues(t, 1, started.Load(), "the lease lapsed")

	canceled := apitest.Must(d.caller.CallAgentWithResponse(t.Context(), "desk", nil,
		agora.RPCRequest{JSONRPC: "2.0", ID: 1, Method: "tasks/cancel", Params: map[string]string{"id": task.TaskID}}))
	require.Contains(t, string(canceled.Body), "canceled")
	<-abandoned
}

func TestClientWorkerGivesBackWhatItCannotFinish(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	started := make(chan struct{})
	stop := d.serve(agora.InboxOptions{Lease: time.Hour, Concurrency: 2}, func(ctx context.Context, task agora.InboxTask) (agora.TaskAnswer, error) {
		started <- struct{}{}
		<-ctx.Done()
		if task.Text == "nearly done" {
			return agora.TaskAnswer{Text: "done"}, nil
		}
		return agora.TaskAnswer{}, ctx.Err()
	})
	finished, unfinished := d.leave("nearly done"), d.leave("barely begun")
	<-started
	<-started
	require.NoError(t, stop())

	assert.Equal(t, "done", apitest.Must(d.caller.CheckTask(t.Context(), "desk", finished.TaskID)).Text)
	waiting := apitest.Must(d.worker.CheckInbox(t.Context(), nil)).Tasks
	require.Len(t, waiting, 1)
	assert.Equal(t, unfinished.TaskID, waiting[0].ID.String())

	require.ErrorIs(t, d.worker.WithKey("oag_revoked").ServeInbox(t.Context(), nil, nil), agora.ErrUnauthorized)
}
