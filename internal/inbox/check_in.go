package inbox

import (
	"context"
	"maps"
	"slices"
	"sync"
	"uuid"
)

// checkIns holds the agents that have looked in their inbox, until that is written.
type checkIns struct {
	mu     sync.Mutex
	agents map[uuid.UUID]struct{}
}

func (c *checkIns) note(agentID uuid.UUID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.agents == nil {
		c.agents = map[uuid.UUID]struct{}{}
	}
	c.agents[agentID] = struct{}{}
}

// FlushCheckIns marks as online the agents that have checked in since it was last called.
func (s *Service) FlushCheckIns(ctx context.Context) error {
	s.checkIns.mu.Lock()
	agents := s.checkIns.agents
	s.checkIns.agents = nil
	s.checkIns.mu.Unlock()
	if len(agents) == 0 {
		return nil
	}
	return s.Store.InboxCheckIn(ctx, slices.Collect(maps.Keys(agents)))
}
