package inbox

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"uuid"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/jackc/pgx/v5"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/recast"
	"github.com/agora/agora/internal/store"
)

// maxStored is what the table lets a history or a result hold. A whole task then fits the 10 MB that the Go SDK takes in an event.
const maxStored = 2 << 20

var (
	errNoTask    = fault.New(fault.NotFound, "task_not_found", "Task not found").WithHint("Use the id of a task from your own GET /api/inbox.")
	errNoContent = fault.Field("text", "is required, unless there are parts")
	errTaskFull  = fault.New(fault.TooLarge, "task_too_large", "A task's result and its history each hold at most %d MiB", maxStored>>20).
			WithHint("Send a large file as a part with its URL.")
)

// Answer stores the acting agent's answer to one of its tasks. A repeat of the latest answer changes nothing.
func (s *Service) Answer(ctx context.Context, by actor.Actor, id uuid.UUID, answer api.TaskAnswer) (api.AnsweredTask, error) {
	change, err := changeFor(id, answer)
	if err != nil {
		return api.AnsweredTask{}, err
	}
	change.AgentID, change.Expiry = by.Agent.ID, s.Limits.Expiry
	s.checkIns.note(by.Agent.ID)
	task, err := s.Store.InboxTaskAnswer(ctx, change)
	switch {
	case err == nil:
		s.announce(&task)
	case errors.Is(err, pgx.ErrNoRows):
		task.State, err = s.explainUnchanged(ctx, change)
	case store.Violates(err, "inbox_completed_has_result"):
		err = errNoContent
	case store.Violates(err, "inbox_result_fits"), store.Violates(err, "inbox_history_fits"):
		err = errTaskFull
	}
	return api.AnsweredTask{OK: true, Task: api.TaskStanding{ID: id, State: task.State}}, err
}

// changeFor puts an answer's content where its state says: in the result, or in the status message.
func changeFor(id uuid.UUID, answer api.TaskAnswer) (db.InboxTaskAnswerParams, error) {
	change := db.InboxTaskAnswerParams{
		ID: id, State: api.TaskState(cmp.Or(answer.State, api.AnswerCompleted)),
		Attempt: answer.Attempt, Chunk: answer.Chunk, Lease: seconds(cmp.Or(answer.Lease, defaultLease)),
	}
	parts, err := partsOf(answer)
	if err != nil {
		return change, err
	}
	content, err := encode(parts)
	if err != nil {
		return change, err
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %s", change.State, change.Attempt, change.Chunk, content))
	change.Digest = digest[:]
	if change.State != api.TaskWorking {
		change.Note = new("")
	}
	switch {
	case change.Chunk > 0 && change.State != api.TaskWorking:
		return change, fault.Field("chunk", "goes only with the state working")
	case len(content) > maxStored:
		return change, errTaskFull
	case len(parts) == 0 && (change.Chunk > 0 || change.State == api.TaskInputRequired):
		return change, errNoContent
	case len(parts) == 0:
	case change.Chunk > 0 || change.State == api.TaskCompleted:
		change.Piece = content
	default:
		note, err := encode(a2a.NewMessage(a2a.MessageRoleAgent, parts...))
		if change.Note = &note; change.State == api.TaskInputRequired {
			change.Question = note
		}
		return change, err
	}
	return change, nil
}

func partsOf(answer api.TaskAnswer) (parts a2a.ContentParts, err error) {
	if answer.Text != "" {
		parts = append(parts, a2a.NewTextPart(answer.Text))
	}
	for i, given := range slices.Concat(answer.Parts, answer.Message.Parts) {
		part, err := recast.To[*a2a.Part](given)
		if err != nil {
			return nil, fault.Field(fmt.Sprintf("parts.%d", i), "must have exactly one of text, data, raw and url, and not an empty one")
		}
		parts = append(parts, part)
	}
	return parts, nil
}

// explainUnchanged returns the state of a task that already has this answer, or why it cannot take it.
func (s *Service) explainUnchanged(ctx context.Context, change db.InboxTaskAnswerParams) (api.TaskState, error) {
	task, err := s.load(ctx, change.AgentID, change.ID, errNoTask)
	switch {
	case err != nil:
	case bytes.Equal(task.AnswerDigest, change.Digest) && (task.State == change.State || change.State == api.TaskInputRequired && isOpen(task.State)):
	case task.Note == expiredNote:
		err = fault.New(fault.Conflict, "task_closed", "The task has expired")
	case !isOpen(task.State):
		err = fault.New(fault.Conflict, "task_closed", "The task is already %s", task.State)
	case task.State == api.TaskInputRequired:
		err = fault.New(fault.Conflict, "task_awaits_input", "The task waits for its caller").WithHint("It comes back to the inbox with the follow-up.")
	case change.Chunk > 0 && (change.Attempt == 0 || change.Attempt == task.Attempt && task.State == api.TaskWorking):
		err = fault.New(fault.Conflict, "chunk_out_of_order", "The next chunk is number %d", len(task.Result)+1)
	default:
		err = fault.New(fault.Conflict, "lease_lost", "The task has gone back to the inbox since that attempt").WithHint("Leave it to the worker that takes it next.")
	}
	return task.State, err
}
