package inbox

import (
	"context"
	"errors"
	"iter"
	"time"
	"uuid"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/fault"
)

var errDraining = fault.New(fault.Unavailable, "shutting_down", "The server is stopping. The task is kept: subscribe to it again").WithRetry(time.Second)

// watch hears of a task's changes until the call ends. It comes before the task is read or stored, so that none is missed.
func (e *exchange) watch(ctx context.Context, id uuid.UUID) {
	changes := e.callers.join(id)
	e.changes = changes
	context.AfterFunc(ctx, func() { e.callers.leave(id, changes) })
}

// follow yields later versions of the watched task while it is the agent's turn. It can skip some, since each holds all of the result so far.
func (e *exchange) follow(ctx context.Context, task *db.InboxTask) iter.Seq2[*db.InboxTask, error] {
	return func(yield func(*db.InboxTask, error) bool) {
		for isTheAgentsTurn(task.State) {
			var latest *db.InboxTask
			var err error
			select {
			case latest = <-e.changes:
			case <-time.After(lookEvery):
			case <-e.Draining.Done():
				err = errDraining
			case <-ctx.Done():
				err = ctx.Err()
			}
			if latest == nil && err == nil {
				latest, err = e.load(ctx, task.AgentID, task.ID, errTaskNotFound)
			}
			if err == nil {
				err = e.Barred(ctx)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if latest.Version > task.Version {
				if task = latest; !yield(task, nil) {
					return
				}
			}
		}
	}
}

// awaitAnswer returns the task once it is answered, or as it is when the agent's relay timeout has passed or the server stops.
func (e *exchange) awaitAnswer(ctx context.Context, task *db.InboxTask) (*db.InboxTask, error) {
	waiting, cancel := context.WithTimeout(ctx, seconds(e.Target.RelayTimeoutSeconds))
	defer cancel()
	for latest, err := range e.follow(waiting, task) {
		if err != nil {
			// The task is stored, so whatever ended the wait, its caller needs the id.
			e.unanswered = errors.Is(err, context.DeadlineExceeded)
			return task, ctx.Err()
		}
		task = latest
	}
	return task, nil
}

// stream ends a streaming method: the task as it is, then its updates until it is the caller's turn.
func (e *exchange) stream(ctx context.Context, task *db.InboxTask, historyLength *int, err error) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		if first, err := e.present(task, historyLength, err); !yield(first, err) || err != nil {
			return
		}
		for latest, err := range e.follow(ctx, task) {
			var events []a2a.Event
			if err == nil {
				events, err = updates(task, latest)
			}
			if err != nil {
				yield(nil, e.explain(err))
				return
			}
			for _, event := range events {
				if !yield(event, nil) {
					return
				}
			}
			task = latest
		}
	}
}

// updates are the events that take a caller from one version of a task to a later one.
func updates(before, after *db.InboxTask) (events []a2a.Event, err error) {
	sent := len(before.Result)
	if after.Attempt != before.Attempt {
		sent = 0 // each attempt starts the result again
	}
	id := a2a.TaskID(after.ID.String())
	if len(after.Result) > sent {
		artifact, err := resultOf(after, sent)
		if err != nil {
			return nil, err
		}
		events = append(events, &a2a.TaskArtifactUpdateEvent{
			TaskID: id, ContextID: after.ContextID, Artifact: artifact, Append: sent > 0, LastChunk: after.State == api.TaskCompleted,
		})
	}
	if after.State == before.State && after.Note == before.Note {
		return events, nil
	}
	status, err := statusOf(after)
	return append(events, &a2a.TaskStatusUpdateEvent{TaskID: id, ContextID: after.ContextID, Status: status}), err
}
