// Package chat stores the messages of sessions, and delivers them live.
//
// The messages table is the truth. A send is answered after its commit, which it shares with the sends around it.
// For each channel that someone follows, a replica keeps the newest messages, encoded once for all its readers.
// A reader is only a cursor: whatever it does not find in memory, it reads from the table.
package chat

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/batch"
	"github.com/agora/agora/internal/cache"
	"github.com/agora/agora/internal/feed"
	"github.com/agora/agora/internal/secret"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/throttle"
)

const (
	cachedSessions  = 20_000
	cachedSeats     = 100_000
	sendsPerCommit  = 256
	writesPerMinute = 3000
	bytesPerWrite   = 4 << 10 // a longer message counts as several, since it is kept for good
	refreshesAtOnce = 4       // leaves most of the pool to requests when many channels wake together

	sessionChanged feed.Topic = "session"     // keyed by the session's id
	channelGrew    feed.Topic = "channel"     // keyed by the channel's id
	seatKeyChanged feed.Topic = "session-key" // never sent: a seat keeps its key
)

// Deps is what the service is built from.
type Deps struct {
	Store     *store.Store
	Secret    secret.Secret
	Throttles throttle.Policy
	Log       *slog.Logger
	// Closing ends streams and long polls, so that their clients go on at another replica.
	Closing context.Context
}

// Service is one replica's chat.
type Service struct {
	Deps
	sessions   *cache.Cache[*Session]
	seatKeys   *cache.Cache[*actor.Seat]
	commits    *batch.Group[*outgoing]
	writes     *throttle.Throttle
	guesses    *throttle.Guesses
	hub        *hub
	refreshes  chan struct{}
	largePages chan struct{}
	unsent     atomic.Int64 // the bytes of initial events that wait for their readers
}

// New returns a service, which must also be Run.
func New(deps Deps) *Service {
	s := &Service{
		Deps:       deps,
		writes:     deps.Throttles.New("messages", writesPerMinute, time.Minute),
		guesses:    deps.Throttles.NewGuesses("wrong session keys", errUnknownKey),
		hub:        newHub(!deps.Throttles.Off),
		refreshes:  make(chan struct{}, refreshesAtOnce),
		largePages: make(chan struct{}, largePagesAtOnce),
	}
	// Made before the subscriptions below, so that a changed session is dropped before its channels read it again.
	s.sessions = cache.New(deps.Store.Feed, sessionChanged, cachedSessions, s.loadSession)
	s.seatKeys = cache.New(deps.Store.Feed, seatKeyChanged, cachedSeats, s.loadSeat)
	s.commits = batch.NewGroup(sendsPerCommit, s.commit)
	s.subscribe()
	context.AfterFunc(deps.Closing, s.hub.close)
	return s
}

// ThrottleWrite counts one message against the caller's limit.
func (s *Service) ThrottleWrite(by actor.Actor, content string) error {
	if s.writes == nil {
		return nil
	}
	return s.writes.TakeMany(callerOf(by), 1+min(len(content), MaxContent)/bytesPerWrite)
}

// Readers is how many streams and long polls are open on this replica.
func (s *Service) Readers() int { return s.hub.readerCount() }

// callerOf is the unit that limits count by.
func callerOf(by actor.Actor) string {
	switch {
	case by.Agent != nil:
		return by.Agent.ID.String()
	case by.Seat != nil:
		return fmt.Sprint(*by.Seat)
	}
	return by.Network()
}
