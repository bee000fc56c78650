package relay

import (
	"crypto/hmac"
	"crypto/sha256"
	"sync"
	"weak"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/outbound"
	"github.com/agora/agora/internal/relay/wire"
	"github.com/agora/agora/internal/upstream"
)

const cachedRoutes = 50_000

// route is what calls to an agent need, worked out once for each version of its row.
type route struct {
	agent           weak.Pointer[db.Agent] // which only the registry's cache may keep in memory
	id              string
	current, legacy destination
	signers         sync.Pool // of hash.Hash, keyed with its signing secret
}

func (s *Service) routeTo(agent *db.Agent) (*route, error) {
	if known, ok := s.routes.Get(agent.Slug); ok && known.agent.Value() == agent {
		return known, nil
	}
	key := []byte(s.Registry.SigningSecret(agent))
	to := &route{agent: weak.Make(agent), id: agent.ID.String(), signers: sync.Pool{New: func() any { return hmac.New(sha256.New, key) }}}
	var err error
	if to.current, err = s.destinationOf(agent, api.A2AVersion10); err != nil {
		return nil, err
	}
	if to.legacy, err = s.destinationOf(agent, api.A2AVersion03); err != nil {
		return nil, err
	}
	s.routes.Set(agent.Slug, to)
	return to, nil
}

// destination is an agent's endpoint for one version of A2A, with the credential for its origin.
type destination struct {
	endpoint   *outbound.Endpoint
	credential outbound.Field
}

func (s *Service) destinationOf(agent *db.Agent, version api.A2AVersion) (d destination, err error) {
	url := upstream.Endpoint(agent, version)
	if d.credential.Name, d.credential.Value, err = upstream.CredentialFor(s.Registry.Secret, agent, url); err == nil {
		d.endpoint, err = outbound.NewEndpoint(url)
	}
	return d, err
}

func (r *route) destinationFor(method *wire.Method) *destination {
	if method.Legacy() {
		return &r.legacy
	}
	return &r.current
}
