package agora

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"
)

const (
	defaultLease   = 30 * time.Second
	inboxWait      = 30 * time.Second
	mostTasksTaken = 20
	parting        = 5 * time.Second // for the last answers, once the worker is told to stop
)

// TaskHandler answers a task. An answer with no State completes it. An error or a panic fails it,
// and is logged, not shown to the caller. ctx ends if the task is canceled or the worker is stopping.
//
// A task is handed out again if its worker dies, so what must not be done twice needs the task's ID as a key.
type TaskHandler func(ctx context.Context, task InboxTask) (TaskAnswer, error)

// InboxOptions tunes [Client.ServeInbox].
type InboxOptions struct {
	// Concurrency is the most tasks in hand at once. The default is 1.
	Concurrency int
	// Lease is how long a task stays with a worker that has died: from a second to an hour, and 30 seconds by default.
	// A live worker renews it three times as often, which is also when it learns that a task was canceled.
	Lease time.Duration
	// Log gets the failures that the worker carries on after. The default is [slog.Default].
	Log *slog.Logger
}

// ServeInbox answers the tasks of an agent that has no URL. Any number of workers may share an inbox.
// It outlasts outages, and returns an error only if the server refuses it, as for a revoked key. When ctx ends,
// it waits for its handlers, gives back the tasks that they did not finish, and returns nil. options may be nil.
func (c *Client) ServeInbox(ctx context.Context, options *InboxOptions, handle TaskHandler) error {
	options = cmp.Or(options, &InboxOptions{})
	w := &worker{
		client: c, handle: handle, log: cmp.Or(options.Log, slog.Default()),
		lease: max(cmp.Or(options.Lease, defaultLease), time.Second).Truncate(time.Second),
		busy:  make(chan struct{}, max(options.Concurrency, 1)),
	}
	var working sync.WaitGroup
	defer working.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for failures := 0; ; {
		tasks, err := w.take(ctx)
		for _, task := range tasks {
			w.busy <- struct{}{}
			working.Go(func() { w.work(ctx, task); <-w.busy })
		}
		switch {
		case ctx.Err() != nil:
			return nil
		case lasting(err):
			return err
		case err != nil:
			failures++
			w.log.Warn("cannot check the inbox; trying again", "error", err)
			_ = c.Retry.backOff(ctx, failures, err) // the next turn sees that ctx has ended
		case len(tasks) == 0:
			failures = 0
			_ = c.Retry.backOff(ctx, 1, nil) // a server that is stopping ends every wait at once
		default:
			failures = 0
		}
	}
}

type worker struct {
	client *Client
	handle TaskHandler
	log    *slog.Logger
	lease  time.Duration
	busy   chan struct{} // holds a token for each task in hand
}

// take leases no more tasks than can start at once, which leaves the rest to other workers.
func (w *worker) take(ctx context.Context) ([]InboxTask, error) {
	select {
	case w.busy <- struct{}{}:
		<-w.busy
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, 2*inboxWait) // the connection may have died in silence
	defer cancel()
	inbox, err := w.client.CheckInbox(ctx, &CheckInboxParams{
		Limit: new(min(cap(w.busy)-len(w.busy), mostTasksTaken)), Lease: new(int(w.lease.Seconds())), Wait: new(int(inboxWait.Seconds())),
	})
	if err != nil {
		return nil, err
	}
	return inbox.Tasks, nil
}

func (w *worker) work(ctx context.Context, task InboxTask) {
	answer, err := w.runLeased(ctx, task)
	if err == nil {
		_, err = json.Marshal(answer) // or deliver would take it for an outage
	}
	switch {
	case errors.Is(err, errTaskGone):
		return
	case err != nil && ctx.Err() != nil:
		answer, err = TaskAnswer{State: AnswerSubmitted}, nil
	}
	if err == nil {
		err = w.deliver(ctx, task, answer)
		if !lasting(err) || gone(err) {
			w.noteUndelivered(task, err)
			return
		}
	}
	w.log.Error("a task failed", "task", task.ID, "from", task.From.Slug, "error", err)
	w.noteUndelivered(task, w.deliver(ctx, task, TaskAnswer{State: AnswerFailed, Text: "The agent could not do this task."}))
}

func (w *worker) noteUndelivered(task InboxTask, err error) {
	if err != nil {
		w.log.Warn("an answer was not delivered", "task", task.ID, "error", err)
	}
}

var errTaskGone = errors.New("the task was canceled or has gone to another worker")

func gone(err error) bool { return errors.Is(err, ErrConflict) || errors.Is(err, ErrNotFound) }

// runLeased runs the handler, and renews the lease for as long as that takes.
func (w *worker) runLeased(ctx context.Context, task InboxTask) (answer TaskAnswer, err error) {
	handling, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	leased, release := context.WithCancel(context.WithoutCancel(ctx))
	var renewing sync.WaitGroup
	renewing.Go(func() {
		renewal := TaskAnswer{State: AnswerWorking, Attempt: task.Attempt, Lease: int(w.lease.Seconds())}
		for sleep(leased, w.lease/3) == nil {
			if gone(w.send(leased, task, renewal)) {
				abandon(errTaskGone)
				return
			}
		}
	})
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		release()
		renewing.Wait()
		if errors.Is(context.Cause(handling), errTaskGone) {
			err = errTaskGone
		}
	}()
	return w.handle(handling, task)
}

// deliver repeats an answer until the server takes or refuses it, so that an outage does not waste finished work.
func (w *worker) deliver(ctx context.Context, task InboxTask, answer TaskAnswer) error {
	delivering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = sleep(delivering, parting); cancel() })()
	answer.Attempt = task.Attempt
	for failures := 1; ; failures++ {
		err := w.send(delivering, task, answer)
		if err == nil || lasting(err) || w.client.Retry.backOff(delivering, failures, err) != nil {
			return err
		}
	}
}

func (w *worker) send(ctx context.Context, task InboxTask, answer TaskAnswer) error {
	ctx, cancel := context.WithTimeout(ctx, inboxWait)
	defer cancel()
	_, err := w.client.AnswerTask(ctx, task.ID, answer)
	return err
}
