package relay

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/agora/agora/internal/fault"
)

const recheckEvery = time.Second

// barred says why a call that was let in would now be refused, from the same caches.
// A database that is away is no reason, so a stream outlasts it.
func (s *Service) barred(ctx context.Context, c *call) error {
	err := s.Keys.Recheck(ctx, c.keyID)
	if err == nil {
		_, err = s.Registry.Lookup(ctx, c.target.ID.String())
	}
	if err == nil {
		_, err = s.Connections.Trust(ctx, c.caller, c.target.ID)
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Status() < http.StatusInternalServerError {
		return refusal
	}
	return nil
}

// hangUpIfBarred keeps looking until ctx ends, so that a quiet stream ends too.
func (s *Service) hangUpIfBarred(ctx context.Context, c *call, hangUp func()) {
	time.AfterFunc(recheckEvery, func() {
		if ctx.Err() == nil && s.barred(ctx, c) == nil {
			s.hangUpIfBarred(ctx, c, hangUp)
		} else {
			hangUp()
		}
	})
}
