package keys

import (
	"context"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/store"
)

// Replace revokes every key of an agent that the actor controls and issues one, in a single step.
// Revoking them one by one would lose the race against a leaked key that makes more.
func (s *Service) Replace(ctx context.Context, by actor.Actor, agentID uuid.UUID) (key api.CreatedKey, err error) {
	if !by.Controls(agentID) {
		return key, actor.ErrNotYourAgent
	}
	err = s.store.Tx(ctx, func(tx *store.Tx) error {
		if _, err := tx.AgentLock(ctx, agentID); err != nil {
			return store.OrMissing(err, actor.ErrNotYourAgent)
		}
		revoked, err := tx.OwnerRevokeKeys(ctx, agentID)
		if err != nil {
			return err
		}
		for _, old := range revoked {
			tx.Changed(hashRevoked, old.KeyHash)
			tx.Changed(store.KeyRevoked, old.ID.String())
		}
		key, err = Issue(ctx, tx, agentID, "replacement")
		return err
	})
	return key, err
}
