package keys

import (
	"context"
	"uuid"

	"github.com/agora/agora/internal/store"
)

// Recheck fails if a key that once got in would no longer. A key that was rechecked lately costs no query.
func (s *Service) Recheck(ctx context.Context, keyID uuid.UUID) error {
	agentID, err := s.byID.Get(ctx, keyID.String())
	if err == nil {
		_, err = s.agents.Get(ctx, agentID)
	}
	return err
}

func (s *Service) loadAgentID(ctx context.Context, keyID string) (string, error) {
	row, err := s.store.KeyGet(ctx, uuid.MustParse(keyID))
	return row.AgentID.String(), store.OrMissing(err, ErrUnknown)
}
