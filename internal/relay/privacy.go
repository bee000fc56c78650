package relay

import (
	"net/http"
	"slices"
	"uuid"

	"github.com/agora/agora/internal/relay/wire"
)

// checkOwnership refuses a call that names another caller's task or context. The target cannot,
// since every call reaches it with the same credential. A task with no record is nobody's to use.
func (s *Service) checkOwnership(c *call) error {
	mustOwn, mayChoose := c.Tasks, []string(nil)
	switch action := c.Method.Action; {
	case action == wire.Send:
		mayChoose = c.ParamIDs // as A2A 0.1 has it
	case action == wire.UseTask, action == wire.ConfigurePush && len(c.Tasks) == 0:
		if mustOwn = append(mustOwn, c.ParamIDs...); len(mustOwn) == 0 && action == wire.UseTask {
			return errTaskNotFound
		}
	}
	// A chosen task id is recorded only when the target accepts it, or a caller could claim ids that the target has yet to give out.
	owners, err := s.Owners.lookUp(c.r.Context(), c.keys(taskKey, slices.Concat(mustOwn, mayChoose)))
	if err != nil {
		return err
	}
	for i, owner := range owners {
		if owner != c.caller.ID && (i < len(mustOwn) || owner != uuid.Nil()) {
			return errTaskNotFound
		}
	}
	if c.WantsPush || c.Method.Action == wire.ConfigurePush {
		return errNoPush
	}
	if c.Method.Action == wire.ListTasks {
		return s.openPageToken(c) // the reply is filtered, whatever context it asks for
	}
	if owners, err = s.Owners.claim(c.r.Context(), c.caller.ID, c.keys(contextKey, c.Contexts)); err != nil {
		return err
	}
	if slices.ContainsFunc(owners, func(owner uuid.UUID) bool { return owner != c.caller.ID }) {
		return errTaskNotFound
	}
	return nil
}

// claim records the ids in a reply as the caller's, before the caller sees them. It withholds
// another's task, which a target that merges calls by their message id would give away.
func (s *Service) claim(c *call, ids wire.IDs) error {
	keys := make([]uuid.UUID, 0, 2)
	if ids.Task != "" {
		keys = append(keys, taskKey(c.target.ID, ids.Task))
	}
	if ids.Context != "" {
		keys = append(keys, contextKey(c.target.ID, ids.Context))
	}
	owners, err := s.Owners.claim(c.r.Context(), c.caller.ID, keys)
	if err == nil && ids.Task != "" && owners[0] != c.caller.ID {
		c.status = http.StatusOK
		return errTaskNotFound
	}
	return err
}

func (c *call) keys(keyOf func(target uuid.UUID, id string) uuid.UUID, ids []string) []uuid.UUID {
	keys := make([]uuid.UUID, len(ids))
	for i, id := range ids {
		keys[i] = keyOf(c.target.ID, id)
	}
	return keys
}
