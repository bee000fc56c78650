// Package inbox holds A2A tasks for agents that have no URL. To callers it is the agent's server,
// and the agent's workers lease the tasks and answer them.
//
// Each change to a task is one statement, and is committed before anyone hears of it.
// A task past its time is failed when it is next read, so expiry needs no sweep.
package inbox

import (
	"context"
	"encoding/json"
	"slices"
	"time"
	"uuid"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/connections"
	"github.com/agora/agora/internal/feed"
	"github.com/agora/agora/internal/registry"
	"github.com/agora/agora/internal/store"
)

const (
	taskArrived feed.Topic = "inbox"      // keyed by the agent's id
	taskChanged feed.Topic = "inbox-task" // keyed by the task's id

	// Waiters also look for themselves, since a hint can be lost and nothing announces that a lease has ended.
	lookEvery = 3 * time.Second

	expiredNote = `{"messageId":"expired","role":"ROLE_AGENT","parts":[{"text":"The task expired before it was finished."}]}`
)

// Limits bound what the inboxes hold.
type Limits struct {
	Expiry    time.Duration // of an open task, from its latest message
	Retention time.Duration // of a closed task
	PerAgent  int           // open tasks in one inbox
	PerCaller int           // of those, from one caller
}

// Deps is what the service needs.
type Deps struct {
	Store       *store.Store
	Registry    *registry.Service
	Connections *connections.Service
	Limits      Limits
	// Draining ends every wait when the server must stop.
	Draining context.Context
}

// Service keeps the inboxes.
type Service struct {
	Deps
	workers  waiters // by agent
	callers  waiters // by task
	keys     waiters // the long polls of each API key
	checkIns checkIns
}

// New returns the service.
func New(deps Deps) *Service {
	s := &Service{Deps: deps}
	for topic, waiting := range map[feed.Topic]*waiters{taskArrived: &s.workers, taskChanged: &s.callers, store.KeyRevoked: &s.keys} {
		deps.Store.Feed.Subscribe(topic, func(key string) {
			if id, err := uuid.Parse(key); err == nil {
				waiting.wakeAll(id, nil)
			}
		}, waiting.wakeEveryone)
	}
	return s
}

// announce tells those who wait for a task of its committed change, on every replica.
func (s *Service) announce(task *db.InboxTask) {
	if task.State == api.TaskSubmitted {
		s.workers.wakeOne(task.AgentID)
		s.Store.Feed.Wake(taskArrived, task.AgentID.String())
	}
	if task.Version > 1 {
		s.callers.wakeAll(task.ID, task)
		s.Store.Feed.Wake(taskChanged, task.ID.String())
	}
}

// load reads one of an agent's tasks, or returns missing.
func (s *Service) load(ctx context.Context, agentID, id uuid.UUID, missing error) (*db.InboxTask, error) {
	task, err := s.Store.InboxTaskGet(ctx, id, agentID)
	if err == nil && isOpen(task.State) && !time.Now().Before(task.EndsAt) {
		if err = s.Store.InboxTaskExpire(ctx, expiredNote, agentID); err == nil {
			task, err = s.Store.InboxTaskGet(ctx, id, agentID)
		}
	}
	return &task, store.OrMissing(err, missing)
}

// Holds reports whether all of these are the caller's tasks in the agent's inbox.
func (s *Service) Holds(ctx context.Context, agentID, callerID uuid.UUID, taskIDs []string) (bool, error) {
	var ids []uuid.UUID
	for _, id := range slices.Compact(slices.Sorted(slices.Values(taskIDs))) {
		ids = append(ids, parseID(a2a.TaskID(id)))
	}
	owned, err := s.Store.InboxTaskCountOwn(ctx, db.InboxTaskCountOwnParams{Ids: ids, AgentID: agentID, CallerID: callerID})
	return owned == len(ids), err
}

// Prune removes the tasks that ended longer ago than they are kept.
func (s *Service) Prune(ctx context.Context) error {
	before := time.Now().Add(-s.Limits.Retention)
	return store.InBatches(func(most int) (int64, error) {
		return s.Store.InboxTaskPrune(ctx, db.InboxTaskPruneParams{BegunBefore: store.FirstIDAt(before), EndedBefore: before, Most: most})
	})
}

// isTheAgentsTurn reports whether a task waits for a worker's answer.
func isTheAgentsTurn(state api.TaskState) bool {
	return state == api.TaskSubmitted || state == api.TaskWorking
}

func isOpen(state api.TaskState) bool {
	return isTheAgentsTurn(state) || state == api.TaskInputRequired
}

func encode(value any) (string, error) {
	encoded, err := json.Marshal(value)
	return string(encoded), err
}

func decodeAll[T any](stored []string) ([]T, error) {
	values := make([]T, len(stored))
	for i, encoded := range stored {
		if err := json.Unmarshal([]byte(encoded), &values[i]); err != nil {
			return nil, err
		}
	}
	return values, nil
}
