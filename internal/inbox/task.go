package inbox

import (
	"encoding/json"
	"slices"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
)

var states = map[api.TaskState]a2a.TaskState{
	api.TaskSubmitted:     a2a.TaskStateSubmitted,
	api.TaskWorking:       a2a.TaskStateWorking,
	api.TaskInputRequired: a2a.TaskStateInputRequired,
	api.TaskCompleted:     a2a.TaskStateCompleted,
	api.TaskFailed:        a2a.TaskStateFailed,
	api.TaskRejected:      a2a.TaskStateRejected,
	api.TaskCanceled:      a2a.TaskStateCanceled,
}

// forCaller is a task in A2A's terms, with the latest historyLength of its messages or, for nil, all of them.
func forCaller(task *db.InboxTask, historyLength *int) (view *a2a.Task, err error) {
	if err := checkHistoryLength(historyLength); err != nil {
		return nil, err
	}
	history := task.History
	if historyLength != nil {
		history = history[max(0, len(history)-*historyLength):]
	}
	view = &a2a.Task{ID: a2a.TaskID(task.ID.String()), ContextID: task.ContextID}
	if view.History, err = decodeAll[*a2a.Message](history); err != nil {
		return nil, err
	}
	for _, message := range view.History {
		message.TaskID, message.ContextID = view.ID, view.ContextID
	}
	if view.Status, err = statusOf(task); err != nil || len(task.Result) == 0 {
		return view, err
	}
	result, err := resultOf(task, 0)
	view.Artifacts = []*a2a.Artifact{result}
	return view, err
}

func checkHistoryLength(length *int) error {
	if length != nil && *length < 0 {
		return refusal(a2a.ErrInvalidParams, "historyLength must not be negative")
	}
	return nil
}

func statusOf(task *db.InboxTask) (a2a.TaskStatus, error) {
	status := a2a.TaskStatus{State: states[task.State], Timestamp: &task.UpdatedAt}
	if task.Note == "" {
		return status, nil
	}
	status.Message = &a2a.Message{TaskID: a2a.TaskID(task.ID.String()), ContextID: task.ContextID}
	return status, json.Unmarshal([]byte(task.Note), status.Message)
}

// resultOf is a task's one artifact, less the chunks that its reader already has.
func resultOf(task *db.InboxTask, had int) (*a2a.Artifact, error) {
	chunks, err := decodeAll[a2a.ContentParts](task.Result[had:])
	return &a2a.Artifact{ID: a2a.ArtifactID(task.ID.String() + "-result"), Name: "result", Parts: slices.Concat(chunks...)}, err
}
