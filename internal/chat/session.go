package chat

import (
	"context"
	"slices"
	"strings"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/store"
)

// Why a caller or a recipient has no place in a session.
var (
	ErrNoSession = fault.New(fault.NotFound, "session_not_found", "No such session").
			WithHint("A private session shows only to those who have joined it.")
	ErrNoSeat = fault.New(fault.Forbidden, "no_seat", "You have no seat in this session").
			WithHint("Take one with POST /api/arena/join and an invite.")
	ErrWrongSession = fault.New(fault.Unauthorized, "wrong_session", "This session key belongs to another session")

	errNoRecipient = fault.Field("to", "names no seat of this session").WithCode(fault.Invalid, "unknown_recipient").
			WithHint("Give the name of a seat that is taken, or its agent's slug or id.")
)

// Session is a session as chat last read it. It is shared between requests: do not change it.
type Session struct {
	Row   db.Session // its game state is current only once it has ended
	Seats []db.Seat  // those that are taken, by number
}

// Changed must be called in every transaction that takes a seat or changes a session's status.
func Changed(tx *store.Tx, sessionID uuid.UUID) { tx.Changed(sessionChanged, sessionID.String()) }

// Session returns a session that the caller may see, and that passes the checks. A check can run twice.
func (s *Service) Session(ctx context.Context, by actor.Actor, id uuid.UUID, checks ...func(*Session) error) (*Session, error) {
	if by.Seat != nil && by.Seat.SessionID != id {
		return nil, ErrWrongSession
	}
	return s.sessionThat(ctx, id, func(session *Session) error {
		if _, err := SeatOf(by, id, session.Seats); err != nil && session.Row.Visibility != "public" {
			return ErrNoSession
		}
		for _, check := range checks {
			if err := check(session); err != nil {
				return err
			}
		}
		return nil
	})
}

// sessionThat returns a session that passes check. Only the table can fail it, since a seat
// that was just taken on another replica may not have reached the cache.
func (s *Service) sessionThat(ctx context.Context, id uuid.UUID, check func(*Session) error) (*Session, error) {
	session, err := s.sessions.Get(ctx, id.String())
	if err != nil || check(session) == nil {
		return session, err
	}
	if session, err = s.loadSession(ctx, id.String()); err != nil {
		return nil, err
	}
	return session, check(session)
}

func (s *Service) loadSession(ctx context.Context, id string) (*Session, error) {
	row, err := s.Store.SessionGet(ctx, uuid.MustParse(id))
	if err != nil {
		return nil, store.OrMissing(err, ErrNoSession)
	}
	seats, err := s.Store.SeatList(ctx, []uuid.UUID{row.ID})
	return &Session{row, taken(seats)}, err
}

func (s *Session) ended() bool { return s.Row.Status == string(api.SessionEnded) }

func (s *Session) hosted() bool { return s.Row.Game == "" }

func taken(seats []db.Seat) []db.Seat {
	return slices.DeleteFunc(slices.Clone(seats), func(seat db.Seat) bool { return seat.Number == nil })
}

// SeatOf returns the number of the caller's seat, or of the first if it has several.
func SeatOf(by actor.Actor, sessionID uuid.UUID, seats []db.Seat) (int, error) {
	if by.Seat != nil && by.Seat.SessionID != sessionID {
		return 0, ErrWrongSession
	}
	caller := viewerOf(by)
	for i := range seats {
		if seat := &seats[i]; seat.Number != nil && caller.holds(seat) {
			return int(*seat.Number), nil
		}
	}
	return 0, ErrNoSeat
}

// FindSeat returns the number of the seat that to names: by its own name, or by its agent's id or slug.
// A deleted agent's slug can pass to another, so the latest seat with a slug is the one that it means.
func FindSeat(seats []db.Seat, to string) (int, error) {
	to = strings.TrimSpace(to)
	id, err := uuid.Parse(to)
	for i := range slices.Backward(seats) {
		seat := &seats[i]
		isAgent := seat.AgentID != nil && (err == nil && *seat.AgentID == id || strings.EqualFold(seat.AgentSlug, to))
		if seat.Number != nil && (seat.Invite == to || isAgent) {
			return int(*seat.Number), nil
		}
	}
	return 0, errNoRecipient
}

// AgentOf is the registered agent in a seat, or the zero value.
func AgentOf(seat db.Seat) api.SeatedAgent {
	if seat.AgentID == nil {
		return api.SeatedAgent{}
	}
	return api.SeatedAgent{ID: *seat.AgentID, Slug: seat.AgentSlug, Name: seat.AgentName}
}
