package relay

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"uuid"

	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/inbox"
	"github.com/agora/agora/internal/relay/wire"
)

// hold hands a call to the inbox of an agent that has no URL, and logs it. The inbox knows whose each task is.
func (s *Service) hold(c *call) error {
	if c.Method.Action == wire.Send && c.WantsPush {
		return errNoPush
	}
	callerID, targetID := c.caller.ID, c.target.ID
	unanswered, err := s.Inbox.ServeCall(c.w, c.r, inbox.Call{
		CallerID: callerID, Target: c.target, Method: c.Method, Body: c.body,
		ClaimContext: func(ctx context.Context, id string) (bool, error) {
			owners, err := s.Owners.claim(ctx, callerID, []uuid.UUID{contextKey(targetID, id)})
			return err == nil && owners[0] == callerID, err
		},
		Barred: func(ctx context.Context) error { return s.barred(ctx, c) },
	})
	switch {
	case unanswered:
		c.status = http.StatusGatewayTimeout // as for a silent agent, so that the track record shows it
	case err == nil:
		c.status = http.StatusOK
	case fault.From(err).Status() < http.StatusInternalServerError:
		return err // a refusal is not logged, or a caller could spoil the track record
	}
	s.record(c, err)
	return err
}

// holdIfLeftOver serves a call about a task that the target's inbox took before the target had a URL.
func (s *Service) holdIfLeftOver(c *call) error {
	ids := slices.Concat(c.Tasks, c.ParamIDs)
	if len(ids) == 0 {
		return errTaskNotFound
	}
	held, err := s.Inbox.Holds(c.r.Context(), c.target.ID, c.caller.ID, ids)
	if err != nil || !held {
		return cmp.Or[error](err, errTaskNotFound)
	}
	return s.hold(c)
}
