package inbox

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"
	"uuid"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/jackc/pgx/v5"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/store"
)

const (
	maxIDLength = 256
	maxParts    = 1000
	maxHistory  = 200
	retryFullIn = 30 * time.Second
)

var errReusedID = a2a.NewError(a2a.ErrInvalidParams, "This id was already used for a different message")

// accept stores a message as a new task or as a follow-up, once, and returns its task.
func (e *exchange) accept(ctx context.Context, request *a2a.SendMessageRequest) (*db.InboxTask, error) {
	if err := checkSend(request); err != nil {
		return nil, err
	}
	message := *request.Message
	message.ID, message.Role = cmp.Or(message.ID, a2a.NewMessageID()), a2a.MessageRoleUser
	if err := e.checkReferences(ctx, message.ReferenceTasks); err != nil {
		return nil, err
	}
	metadata, err := encode(request.Metadata)
	if err != nil {
		return nil, err
	}
	if message.TaskID != "" {
		return e.followUp(ctx, message, metadata)
	}
	if e.Target.URL != nil {
		return nil, errTaskNotFound // it came here for the tasks that it refers to, which that server has not seen
	}
	if message.ContextID != "" {
		if err := e.keepContext(ctx, message.ContextID); err != nil {
			return nil, err
		}
	}
	task, err := e.create(ctx, message, metadata)
	if err != nil {
		return nil, err
	}
	// A new context is recorded while a worker already has the task, and still before the caller learns its id.
	return task, e.keepContext(ctx, task.ContextID)
}

func checkSend(request *a2a.SendMessageRequest) error {
	switch message := request.Message; {
	case message == nil:
		return refusal(a2a.ErrInvalidParams, "message is required")
	case len(message.Parts) == 0 || len(message.Parts) > maxParts || slices.Contains(message.Parts, nil):
		return refusal(a2a.ErrInvalidParams, "message.parts must hold 1 to %d parts", maxParts)
	case message.Role == a2a.MessageRoleAgent:
		return refusal(a2a.ErrInvalidParams, "message.role must be the user's")
	default:
		return cmp.Or(checkID("message.messageId", message.ID), checkID("message.contextId", message.ContextID), checkHistoryLength(configOf(request).HistoryLength))
	}
}

func checkID(name, id string) error {
	if len(id) > maxIDLength || strings.ContainsFunc(id, unicode.IsControl) {
		return refusal(a2a.ErrInvalidParams, "%s must be at most %d bytes, with no control character", name, maxIDLength)
	}
	return nil
}

// checkReferences keeps a caller from pointing a worker at what it did for another.
func (e *exchange) checkReferences(ctx context.Context, references []a2a.TaskID) error {
	if len(references) == 0 {
		return nil
	}
	ids := make([]string, len(references))
	for i, reference := range references {
		ids[i] = string(reference)
	}
	held, err := e.Holds(ctx, e.Target.ID, e.CallerID, ids)
	if err == nil && !held {
		return errTaskNotFound
	}
	return err
}

func (e *exchange) keepContext(ctx context.Context, id string) error {
	owned, err := e.ClaimContext(ctx, id)
	if err == nil && !owned {
		return errTaskNotFound
	}
	return err
}

func (e *exchange) create(ctx context.Context, message a2a.Message, metadata string) (*db.InboxTask, error) {
	id, contextID := uuid.NewV7(), cmp.Or(message.ContextID, a2a.NewContextID())
	stored, err := asStored(message, id, contextID)
	if err != nil {
		return nil, err
	}
	e.watch(ctx, id)
	task, err := e.insert(ctx, db.InboxTaskCreateParams{
		ID: id, AgentID: e.Target.ID, CallerID: e.CallerID, MessageID: message.ID, ContextID: contextID, Message: stored, Metadata: metadata,
		Expiry: e.Limits.Expiry, PerAgent: e.Limits.PerAgent, PerCaller: e.Limits.PerCaller,
	})
	if err == nil {
		e.announce(&task)
	}
	if !errors.Is(err, pgx.ErrNoRows) {
		return &task, err
	}
	task, err = e.Store.InboxTaskGetByMessage(ctx, db.InboxTaskGetByMessageParams{CallerID: e.CallerID, AgentID: e.Target.ID, MessageID: message.ID})
	if err != nil {
		return nil, store.OrMissing(err, fault.New(fault.Throttled, "inbox_full",
			"This agent's inbox is full: it holds %d open tasks, and %d from one caller", e.Limits.PerAgent, e.Limits.PerCaller).WithRetry(retryFullIn))
	}
	if stored, err = asStored(message, task.ID, task.ContextID); err != nil || stored != task.History[0] {
		return nil, cmp.Or[error](err, errReusedID)
	}
	return e.own(ctx, a2a.TaskID(task.ID.String()))
}

func (e *exchange) followUp(ctx context.Context, message a2a.Message, metadata string) (*db.InboxTask, error) {
	task, err := e.own(ctx, message.TaskID)
	if err != nil {
		return nil, err
	}
	stored, err := asStored(message, task.ID, task.ContextID)
	if err != nil || slices.Contains(task.History, stored) {
		return task, err
	}
	earlier, err := decodeAll[api.TaskMessage](task.History)
	switch {
	case err != nil:
		return nil, err
	case message.ContextID != "" && message.ContextID != task.ContextID:
		return nil, refusal(a2a.ErrInvalidParams, "message.contextId is not that of the task")
	case slices.ContainsFunc(earlier, func(other api.TaskMessage) bool { return other.MessageID == message.ID }):
		return nil, errReusedID
	case task.State != api.TaskInputRequired:
		return nil, refusal(a2a.ErrUnsupportedOperation, "The task is %s, and takes a message only when it asks for input", task.State)
	case len(task.History) >= maxHistory:
		return nil, refusal(a2a.ErrUnsupportedOperation, "A task holds at most %d messages; start another in the same context", maxHistory)
	case task.HistorySize+len(stored) > maxStored:
		return nil, errTaskFull
	}
	resumed, err := e.Store.InboxTaskFollowUp(ctx, db.InboxTaskFollowUpParams{
		ID: task.ID, Version: task.Version, Message: stored, Metadata: metadata, Expiry: e.Limits.Expiry,
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return e.followUp(ctx, message, metadata) // the task changed meanwhile
	}
	if err == nil {
		e.announce(&resumed)
	}
	return &resumed, err
}

// asStored is a caller's message as a task's history holds it. Equal messages give equal text.
func asStored(message a2a.Message, taskID uuid.UUID, contextID string) (string, error) {
	message.TaskID, message.ContextID = a2a.TaskID(taskID.String()), cmp.Or(message.ContextID, contextID)
	stored, err := encode(message)
	if len(stored) > maxStored {
		return "", errTaskFull
	}
	return stored, err
}
