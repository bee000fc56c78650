package relay

import (
	"context"
	"net/http"
	"strings"

	"github.com/google/uuid"

	"github.com/agora/agora/internal/inbox"
	"github.com/agora/agora/internal/relay/wire"
)

var errOldSend = &rpcError{-32601, "This agent speaks A2A 1.0 and 0.3: use SendMessage or message/send"}

// hold hands a call to the inbox of an agent that has no URL, and logs it. The inbox knows whose each task is.
func (s *Service) hold(c *call) error {
	switch sends := c.Method.Action == wire.Send; {
	case sends && strings.HasPrefix(c.Method.Name, "tasks/"):
		return errOldSend
	case sends && c.WantsPush:
		return errNoPush
	}
	callerID, targetID := c.caller.ID, c.target.ID
	unanswered, err := s.Inbox.ServeCall(c.w, c.r, inbox.Call{
		CallerID: callerID, Target: c.target, Method: c.Method, Body: c.body,
		ClaimContext: func(ctx context.Context, id string) (bool, error) {
			owners, err := s.Owners.claim(ctx, callerID, []uuid.UUID{contextKey(targetID, id)})
			return err == nil && owners[0] == callerID, err
		},
	})
	switch {
	case unanswered:
		c.status = http.StatusGatewayTimeout // as for a silent agent, so that the track record shows it
	case err == nil:
		c.status = http.StatusOK
	}
	s.record(c, err)
	return err
}
