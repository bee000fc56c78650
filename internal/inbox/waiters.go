package inbox

import (
	"slices"
	"sync"
	"uuid"

	"github.com/agora/agora/gen/db"
)

const wakesHeld = 8

// waiter receives a task as it now is, or nil if it must look for itself. A slow waiter loses its oldest wakes.
type waiter chan *db.InboxTask

func (w waiter) wake(task *db.InboxTask) {
	if len(w) == cap(w) {
		select {
		case <-w:
		default:
		}
	}
	w <- task // there is room, since wakes are sent under a lock
}

// waiters are the requests on this replica that wait, by what they wait for.
type waiters struct {
	mu   sync.Mutex
	byID map[uuid.UUID][]waiter
}

func (ws *waiters) join(id uuid.UUID) waiter {
	w := make(waiter, wakesHeld)
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.byID == nil {
		ws.byID = map[uuid.UUID][]waiter{}
	}
	ws.byID[id] = append(ws.byID[id], w)
	return w
}

func (ws *waiters) leave(id uuid.UUID, w waiter) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.byID[id] = slices.DeleteFunc(ws.byID[id], func(other waiter) bool { return other == w }); len(ws.byID[id]) == 0 {
		delete(ws.byID, id)
	}
}

func (ws *waiters) count(id uuid.UUID) int {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return len(ws.byID[id])
}

// wakeOne wakes whoever has waited longest, so that one task costs one query however many workers wait.
func (ws *waiters) wakeOne(id uuid.UUID) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if queue := ws.byID[id]; len(queue) > 0 {
		ws.byID[id] = append(queue[1:], queue[0])
		queue[0].wake(nil)
	}
}

func (ws *waiters) wakeAll(id uuid.UUID, task *db.InboxTask) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, w := range ws.byID[id] {
		w.wake(task)
	}
}

func (ws *waiters) wakeEveryone() {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, queue := range ws.byID {
		for _, w := range queue {
			w.wake(nil)
		}
	}
}
