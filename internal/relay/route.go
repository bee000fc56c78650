package relay

import (
	"crypto/hmac"
	"crypto/sha256"
	"sync"

	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/outbound"
)

const cachedRoutes = 50_000

// route is what calls to an agent need, worked out once for each version of its row.
type route struct {
	agent           *db.Agent
	id              string
	current, legacy *outbound.Endpoint
	credential      outbound.Field
	signers         sync.Pool // of hash.Hash, keyed with its signing secret
}

func (s *Service) routeTo(agent *db.Agent) (*route, error) {
	if known, ok := s.routes.GetIfPresent(agent.ID); ok && known.agent == agent {
		return known, nil
	}
	key := []byte(s.Registry.SigningSecret(agent))
	to := &route{agent: agent, id: agent.ID.String(), signers: sync.Pool{New: func() any { return hmac.New(sha256.New, key) }}}
	var err error
	if to.current, err = outbound.NewEndpoint(*agent.URL); err != nil {
		return nil, err
	}
	to.legacy = to.current
	s.routes.Set(agent.ID, to)
	return to, nil
}
