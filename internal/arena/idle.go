package arena

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
)

const idleBatch = 200

// EndIdle ends, as abandoned, every session that has been silent for too long. It counts on no leaderboard.
func (s *Service) EndIdle(ctx context.Context) error {
	return errors.Join(s.endIdle(ctx, false, s.GameIdle), s.endIdle(ctx, true, s.HostedIdle))
}

func (s *Service) endIdle(ctx context.Context, hosted bool, idle time.Duration) error {
	for {
		silent, err := s.Store.SessionListIdle(ctx, db.SessionListIdleParams{Hosted: hosted, Idle: idle, PageSize: idleBatch})
		for _, seen := range silent {
			err = errors.Join(err, s.change(ctx, seen.ID, func(r *room) error {
				if !r.ChangedAt.Equal(seen.ChangedAt) {
					return nil
				}
				r.Attributions = []byte("[]")
				why := fmt.Sprintf("It was abandoned: nothing happened for %v.", idle)
				return r.end(ctx, api.SessionAbandoned, make([]api.Score, len(r.seats)), why)
			}))
		}
		if err != nil || len(silent) < idleBatch {
			return err
		}
	}
}
