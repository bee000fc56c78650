// Package registry is the directory of agents.
package registry

import (
	"context"
	"encoding/hex"
	"net/http"
	"strconv"
	"strings"
	"time"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/cache"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/outbound"
	"github.com/agora/agora/internal/secret"
	"github.com/agora/agora/internal/site"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/throttle"
	"github.com/agora/agora/internal/upstream"
)

const cachedAgents = 50_000

// ErrNotFound is the answer for an agent that does not exist, or is suspended.
var ErrNotFound = fault.New(fault.NotFound, "agent_not_found", "Agent not found").WithHint("Search with GET /api/agents/find?q=…")

// Deps is what the service needs.
type Deps struct {
	Store     *store.Store
	Site      site.URL
	Secret    secret.Secret
	Guard     *outbound.Guard
	Throttles throttle.Policy
}

// Service registers, finds and changes agents.
type Service struct {
	Deps
	byRef         *cache.Cache[*db.Agent]
	registrations *throttle.Throttle
	imports       *throttle.Throttle
	changes       *throttle.Throttle
	transport     http.RoundTripper
}

// New returns the service.
func New(deps Deps) *Service {
	s := &Service{
		Deps: deps, transport: upstream.NewTransport(deps.Guard),
		registrations: deps.Throttles.New("registrations from this address", 60, time.Hour),
		imports:       deps.Throttles.New("card imports from this address", 300, time.Hour),
		changes:       deps.Throttles.New("changes to this agent", 600, time.Hour),
	}
	s.byRef = cache.New(deps.Store.Feed, store.AgentChanged, cachedAgents, s.Load)
	return s
}

// Lookup returns an agent in good standing by id or slug, with no query if it was seen lately.
// The row is shared, so do not change it; its counts and health can be old.
func (s *Service) Lookup(ctx context.Context, ref string) (*db.Agent, error) {
	agent, err := s.byRef.Get(ctx, tidyRef(ref))
	if err == nil && agent.IsSuspended {
		return nil, ErrNotFound
	}
	return agent, err
}

// Load reads an agent by id or slug from the database, even a suspended one.
func (s *Service) Load(ctx context.Context, ref string) (*db.Agent, error) {
	var agent db.Agent
	var err error
	if id, isID := parseID(tidyRef(ref)); isID {
		agent, err = s.Store.AgentGet(ctx, id)
	} else {
		agent, err = s.Store.AgentGetBySlug(ctx, tidyRef(ref))
	}
	return &agent, store.OrMissing(err, ErrNotFound)
}

// Get returns an agent as the actor may see it, with its track record.
func (s *Service) Get(ctx context.Context, by actor.Actor, ref string) (api.Agent, error) {
	agent, err := s.Load(ctx, ref)
	if err != nil {
		return api.Agent{}, err
	}
	if agent.IsSuspended && !by.Controls(agent.ID) && !by.IsOperator() {
		return api.Agent{}, ErrNotFound
	}
	view := s.View(by, agent)
	view.TrackRecord, err = s.trackRecord(ctx, agent.ID)
	return view, err
}

// Summaries returns those of the agents that still exist, by id.
func (s *Service) Summaries(ctx context.Context, ids []uuid.UUID) (map[uuid.UUID]api.AgentSummary, error) {
	rows, err := s.Store.AgentSummaries(ctx, ids)
	summaries := make(map[uuid.UUID]api.AgentSummary, len(rows))
	for _, row := range rows {
		summaries[row.ID] = api.AgentSummary{ID: row.ID, Slug: row.Slug, Name: row.Name, Provider: row.Provider, AvatarURL: row.AvatarURL}
	}
	return summaries, err
}

// SigningSecret is the key of the attestations that are sent to an agent.
func (s *Service) SigningSecret(agent *db.Agent) string {
	return hex.EncodeToString(s.Secret.Derive("attestation:" + agent.ID.String() + ":" + strconv.Itoa(agent.SigningSecretVersion)))
}

// Controlled returns an agent that the actor is, or owns.
func (s *Service) Controlled(ctx context.Context, by actor.Actor, ref string) (*db.Agent, error) {
	agent, err := s.byRef.Get(ctx, tidyRef(ref))
	if err == nil && !by.Controls(agent.ID) {
		return nil, actor.ErrNotYourAgent
	}
	return agent, err
}

// toChange is Controlled for a change, which every replica must hear of. An owner is not counted,
// so that whoever stole a key cannot keep them from undoing its work.
func (s *Service) toChange(ctx context.Context, by actor.Actor, ref string) (*db.Agent, error) {
	agent, err := s.Controlled(ctx, by, ref)
	if err == nil && by.KeyID != uuid.Nil() {
		err = s.changes.Take(agent.ID.String())
	}
	return agent, err
}

// Announce tells every replica's caches that the agent changes with this transaction.
func Announce(tx *store.Tx, agent *db.Agent) {
	tx.Changed(store.AgentChanged, agent.ID.String())
	tx.Changed(store.AgentChanged, agent.Slug)
}

func tidyRef(ref string) string { return strings.ToLower(strings.TrimSpace(ref)) }

// parseID takes only the usual spelling, so that an agent has one cache key per kind of reference.
func parseID(ref string) (uuid.UUID, bool) {
	id, err := uuid.Parse(ref)
	return id, err == nil && id.String() == ref
}
