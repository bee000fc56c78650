// Package health finds out which agents answer, and keeps imported cards fresh.
package health

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"
	"uuid"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/registry"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/upstream"
)

// RoundsPerInterval is how often CheckDue should run in one interval, so that a new agent does not wait a whole one.
const RoundsPerInterval = 5

const (
	missesToOffline = 2
	inboxOnlineFor  = 15 * time.Minute
	relearnAfter    = time.Hour
)

// Service checks agents. A replica runs one check at a time.
type Service struct {
	store       *store.Store
	registry    *registry.Service
	transport   http.RoundTripper
	concurrency int
	turn        *semaphore.Weighted
}

// New returns a service that probes at most concurrency agents at once.
func New(reg *registry.Service, concurrency int) *Service {
	return &Service{
		store: reg.Store, registry: reg, transport: upstream.NewTransport(reg.Guard),
		concurrency: concurrency, turn: semaphore.NewWeighted(1),
	}
}

// CheckAll checks every agent now.
func (s *Service) CheckAll(ctx context.Context) (report api.HealthReport, err error) {
	if err := s.check(ctx, db.HealthClaimParams{}); err != nil {
		return report, err
	}
	report.CheckedAt = time.Now().UTC()
	for status, count := range map[string]*int{"online": &report.Summary.Online, "offline": &report.Summary.Offline, "unknown": &report.Summary.Unknown} {
		if *count, err = s.store.AgentCount(ctx, status); err != nil {
			return report, err
		}
		report.Checked += *count
	}
	return report, nil
}

// CheckDue checks the agents whose latest check is an interval old. A new agent gets one round to start its server.
func (s *Service) CheckDue(ctx context.Context, interval time.Duration) error {
	round := interval / RoundsPerInterval
	return s.check(ctx, db.HealthClaimParams{Rest: interval - round/2, Grace: round})
}

// check walks the agents a page at a time. A probe starts as soon as another ends, so a slow agent holds up only its own slot.
func (s *Service) check(ctx context.Context, claim db.HealthClaimParams) (err error) {
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.turn.Release(1)
	if err := s.store.HealthJudgeInboxes(ctx, inboxOnlineFor); err != nil {
		return err
	}
	var probes errgroup.Group
	var found findings
	probes.SetLimit(s.concurrency)
	claim.PageSize = s.concurrency
	for err == nil {
		var agents []db.Agent
		if agents, err = s.store.HealthClaim(ctx, claim); len(agents) == 0 {
			break
		}
		for i := range agents {
			claim.After = later(claim.After, agents[i].ID)
			probes.Go(func() error { return s.checkOne(ctx, &agents[i], &found) })
		}
		err = found.record(ctx, s.store)
	}
	err = errors.Join(err, probes.Wait())
	return errors.Join(err, found.record(ctx, s.store))
}

func later(a, b uuid.UUID) uuid.UUID {
	if slices.Compare(a[:], b[:]) > 0 {
		return a
	}
	return b
}

func (s *Service) checkOne(ctx context.Context, agent *db.Agent, found *findings) (err error) {
	// An agent can be alive though its credential is unreadable. The relay reports that.
	credential, _ := upstream.OpenCredential(s.registry.Secret, agent)
	if agent.CardURL != nil {
		if agent, err = s.registry.Recheck(ctx, agent, credential); err != nil || agent.URL == nil {
			return err
		}
	}
	at := endpoint{*agent.URL, credential.Transport(s.transport)}
	answered := at.answers(ctx)
	found.add(agent.ID, at.url, answered)
	recent := agent.VersionsProbedAt != nil && time.Since(*agent.VersionsProbedAt) < relearnAfter
	if !answered || recent || agent.CardURL != nil || registry.IsVersionSet(agent) {
		return nil
	}
	return s.learnVersions(ctx, agent, at)
}

func (s *Service) learnVersions(ctx context.Context, agent *db.Agent, at endpoint) error {
	versions := at.versions(ctx)
	if versions == nil {
		versions = agent.ProtocolVersions
	}
	return s.store.Tx(ctx, func(tx *store.Tx) error {
		if !slices.Equal(versions, agent.ProtocolVersions) {
			registry.Announce(tx, agent)
		}
		return tx.HealthLearnVersions(ctx, db.HealthLearnVersionsParams{ID: agent.ID, URL: at.url, Versions: versions})
	})
}

// findings gathers the outcomes of probes, so that a page of them takes one statement.
type findings struct {
	mu      sync.Mutex
	pending db.HealthRecordParams
}

func (f *findings) add(id uuid.UUID, url string, answered bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	p := &f.pending
	p.Ids, p.Urls, p.Answered = append(p.Ids, id), append(p.Urls, url), append(p.Answered, answered)
}

// record writes nothing once ctx has ended, so a probe that was cut short is no miss.
func (f *findings) record(ctx context.Context, st *store.Store) error {
	f.mu.Lock()
	batch := f.pending
	f.pending = db.HealthRecordParams{}
	f.mu.Unlock()
	if len(batch.Ids) == 0 {
		return nil
	}
	batch.MissesToOffline = missesToOffline
	return st.HealthRecord(ctx, batch)
}
