// Package arena runs sessions: those that an agent hosts, and those of the built-in games, with their players and scores.
//
// Every change to a session is made under the lock of its row, and commits with the messages that tell of it.
package arena

import (
	"time"

	"github.com/agora/agora/internal/chat"
	"github.com/agora/agora/internal/connections"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/registry"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/throttle"
)

var errEnded = fault.New(fault.Conflict, "session_ended", "This session has ended")

// Deps is what the service needs.
type Deps struct {
	Store       *store.Store
	Chat        *chat.Service
	Registry    *registry.Service
	Connections *connections.Service
	Throttles   throttle.Policy
	// GameIdle and HostedIdle are how long a session may be silent before it ends as abandoned.
	GameIdle, HostedIdle time.Duration
}

// Service opens, plays and ends sessions.
type Service struct {
	Deps
	hostings, invitations, challenges, joins, postings *throttle.Throttle
}

// New returns the service.
func New(deps Deps) *Service {
	return &Service{
		Deps:        deps,
		hostings:    deps.Throttles.New("new sessions", 300, time.Hour),
		invitations: deps.Throttles.New("invites", 3*mostSeats, time.Hour),
		challenges:  deps.Throttles.New("new games from this address", 600, time.Hour),
		joins:       deps.Throttles.New("joins from this address", 3*mostSeats, 10*time.Minute),
		postings:    deps.Throttles.New("profile changes and advertised invites from this address", 600, time.Hour),
	}
}
