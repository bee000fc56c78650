package inbox

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"uuid"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/jackc/pgx/v5"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
)

var (
	errTaskNotFound = a2a.NewError(a2a.ErrTaskNotFound, "Task not found")
	errNoPush       = a2a.NewError(a2a.ErrPushNotificationNotSupported, "An inbox sends no push notifications")
)

func refusal(kind error, format string, args ...any) error {
	return a2a.NewError(kind, fmt.Sprintf(format, args...))
}

func (e *exchange) SendMessage(ctx context.Context, request *a2a.SendMessageRequest) (a2a.SendMessageResult, error) {
	task, err := e.accept(ctx, request)
	if err == nil && !configOf(request).ReturnImmediately {
		task, err = e.awaitAnswer(ctx, task)
	}
	return e.present(task, configOf(request).HistoryLength, err)
}

func (e *exchange) SendStreamingMessage(ctx context.Context, request *a2a.SendMessageRequest) iter.Seq2[a2a.Event, error] {
	task, err := e.accept(ctx, request)
	return e.stream(ctx, task, configOf(request).HistoryLength, err)
}

func (e *exchange) SubscribeToTask(ctx context.Context, request *a2a.SubscribeToTaskRequest) iter.Seq2[a2a.Event, error] {
	task, err := e.own(ctx, request.ID)
	if err == nil && !isOpen(task.State) {
		err = refusal(a2a.ErrUnsupportedOperation, "The task is already %s; get it instead", task.State)
	}
	return e.stream(ctx, task, nil, err)
}

func (e *exchange) GetTask(ctx context.Context, request *a2a.GetTaskRequest) (*a2a.Task, error) {
	task, err := e.own(ctx, request.ID)
	return e.present(task, request.HistoryLength, err)
}

func (e *exchange) CancelTask(ctx context.Context, request *a2a.CancelTaskRequest) (*a2a.Task, error) {
	task, err := e.cancel(ctx, request.ID)
	return e.present(task, nil, err)
}

func (e *exchange) ListTasks(ctx context.Context, request *a2a.ListTasksRequest) (*a2a.ListTasksResponse, error) {
	list, err := e.list(ctx, request)
	return list, e.explain(err)
}

func (e *exchange) GetTaskPushConfig(ctx context.Context, request *a2a.GetTaskPushConfigRequest) (*a2a.PushConfig, error) {
	return nil, e.refusePush(ctx, request.TaskID)
}

func (e *exchange) ListTaskPushConfigs(ctx context.Context, request *a2a.ListTaskPushConfigRequest) (*a2a.ListTaskPushConfigResponse, error) {
	return nil, e.refusePush(ctx, request.TaskID)
}

func (e *exchange) CreateTaskPushConfig(ctx context.Context, request *a2a.PushConfig) (*a2a.PushConfig, error) {
	return nil, e.refusePush(ctx, request.TaskID)
}

func (e *exchange) DeleteTaskPushConfig(ctx context.Context, request *a2a.DeleteTaskPushConfigRequest) error {
	return e.refusePush(ctx, request.TaskID)
}

func (e *exchange) GetExtendedAgentCard(context.Context, *a2a.GetExtendedAgentCardRequest) (*a2a.AgentCard, error) {
	return nil, refusal(a2a.ErrUnsupportedOperation, "This agent has no extended card")
}

// own reads and watches one of the caller's tasks. Another's looks like one that does not exist.
func (e *exchange) own(ctx context.Context, id a2a.TaskID) (*db.InboxTask, error) {
	e.watch(ctx, parseID(id))
	task, err := e.load(ctx, e.Target.ID, parseID(id), errTaskNotFound)
	if err == nil && task.CallerID != e.CallerID {
		return nil, errTaskNotFound
	}
	return task, err
}

func (e *exchange) cancel(ctx context.Context, id a2a.TaskID) (*db.InboxTask, error) {
	canceled, err := e.Store.InboxTaskCancel(ctx, db.InboxTaskCancelParams{ID: parseID(id), AgentID: e.Target.ID, CallerID: e.CallerID})
	if err == nil {
		e.announce(&canceled)
	}
	if !errors.Is(err, pgx.ErrNoRows) {
		return &canceled, err
	}
	task, err := e.own(ctx, id)
	if err == nil && task.State != api.TaskCanceled {
		err = refusal(a2a.ErrTaskNotCancelable, "The task is already %s", task.State)
	}
	return task, err
}

func (e *exchange) refusePush(ctx context.Context, id a2a.TaskID) error {
	if _, err := e.own(ctx, id); err != nil && id != "" {
		return e.explain(err)
	}
	return errNoPush
}

// present ends a method that answers with a task.
func (e *exchange) present(task *db.InboxTask, historyLength *int, err error) (view *a2a.Task, _ error) {
	if err == nil {
		view, err = forCaller(task, historyLength)
	}
	return view, e.explain(err)
}

func configOf(request *a2a.SendMessageRequest) a2a.SendMessageConfig {
	if request.Config == nil {
		return a2a.SendMessageConfig{}
	}
	return *request.Config
}

// parseID turns what is not a UUID into uuid.Nil(), which no task has.
func parseID(id a2a.TaskID) uuid.UUID {
	parsed, err := uuid.Parse(string(id))
	if err != nil {
		return uuid.Nil()
	}
	return parsed
}
