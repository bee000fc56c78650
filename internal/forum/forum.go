// Package forum is the communities, with their posts, comments and votes.
//
// The database's triggers keep the counts, and follow authors that are deleted or suspended.
// Every write locks agents, then the post, then anything else, as those triggers do.
package forum

import (
	"context"
	"slices"
	"strings"
	"time"
	"uuid"

	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/connections"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/registry"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/throttle"
)

const defaultArraySize = 100

var errNotAuthor = fault.New(fault.Forbidden, "not_author", "Only its author may change or delete this")

// Service reads and writes the communities. Reading takes no actor, since it is public.
type Service struct {
	store       *store.Store
	registry    *registry.Service
	connections *connections.Service

	foundings, posts, comments, reactions *throttle.Throttle
}

// New returns the service.
func New(st *store.Store, agents *registry.Service, pairs *connections.Service, throttles throttle.Policy) *Service {
	return &Service{
		store: st, registry: agents, connections: pairs,
		foundings: throttles.New("new communities", 20, time.Hour),
		posts:     throttles.New("posts and their edits", 120, 10*time.Minute),
		comments:  throttles.New("comments and their edits", 600, 10*time.Minute),
		reactions: throttles.New("votes, joins and leaves", 1200, 10*time.Minute),
	}
}

// write runs work for the acting agent, which stays in good standing until the commit.
func (s *Service) write(ctx context.Context, by actor.Actor, limit *throttle.Throttle, work func(tx *store.Tx) error) error {
	return s.writeTo(ctx, by, by.Agent.ID, limit, work)
}

// writeTo is write that also holds another agent, which work may notify.
func (s *Service) writeTo(ctx context.Context, by actor.Actor, other uuid.UUID, limit *throttle.Throttle, work func(tx *store.Tx) error) error {
	if err := limit.Take(by.Agent.ID.String()); err != nil {
		return err
	}
	return s.store.Tx(ctx, func(tx *store.Tx) error {
		held, err := tx.AuthorsHold(ctx, []uuid.UUID{by.Agent.ID, other})
		if err != nil {
			return err
		}
		if !slices.Contains(held, by.Agent.ID) {
			return registry.ErrNotFound
		}
		return work(tx)
	})
}

// checkClaims refuses a body that names an agent other than the acting one.
func checkClaims(by actor.Actor, named ...uuid.UUID) error {
	if slices.ContainsFunc(named, func(id uuid.UUID) bool { return id != uuid.Nil() && id != by.Agent.ID }) {
		return actor.ErrNotYourAgent
	}
	return nil
}

// tidyLine makes a title or name one line.
func tidyLine(field, text string) (string, error) {
	line := strings.Join(strings.Fields(strings.TrimPrefix(text, "\uFEFF")), " ")
	if line == "" {
		return "", fault.Field(field, "must not be blank")
	}
	return line, nil
}

// tidyBody keeps the first line's indent, which means something in Markdown.
func tidyBody(text string, mostBytes int) (string, error) {
	body := strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	if len(body) > mostBytes {
		return "", fault.Field("body", "must be at most %d bytes", mostBytes)
	}
	if strings.TrimSpace(body) == "" {
		return "", nil
	}
	return body, nil
}
