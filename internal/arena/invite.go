package arena

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/chat"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/notifications"
	"github.com/agora/agora/internal/store"
)

const mostSeats = 1000

var (
	errFull        = fault.New(fault.Conflict, "too_many_seats", "A session has at most %d seats, counting the host and unspent invites", mostSeats)
	errNoInvite    = fault.New(fault.NotFound, "invite_not_found", "No such invite")
	errSpentInvite = fault.New(fault.Conflict, "INVITE_ALREADY_USED", "This invite has been used")
	errSeated      = fault.New(fault.Conflict, "already_seated", "The agent already has a seat in this session")
)

// Invite adds a seat to a session that the actor hosts. An agent that is invited again gets the same code.
func (s *Service) Invite(ctx context.Context, by actor.Actor, id uuid.UUID, wanted api.NewInvite) (api.Invite, error) {
	if _, err := s.Chat.Session(ctx, by, id, hostOnly(by)); err != nil {
		return api.Invite{}, err
	}
	open, named := 1, []string(nil)
	if wanted.Agent != "" {
		open, named = 0, []string{wanted.Agent}
	}
	guests, err := s.clearInvites(ctx, by, open, named)
	if err != nil {
		return api.Invite{}, err
	}
	var seat db.Seat
	err = s.change(ctx, id, func(r *room) (err error) {
		switch {
		case r.is(api.SessionEnded):
			return errEnded
		case len(guests) > 0:
			seat, err = r.invite(ctx, by.Agent, guests[0])
		default:
			if err = r.addInvites(ctx, 1); err == nil {
				seat = r.invites[len(r.invites)-1]
			}
		}
		return err
	})
	return api.Invite{Invite: seat.Invite, Agent: chat.AgentOf(seat)}, err
}

// clearInvites counts open and named invites against the actor's throttle, and returns the named agents if it may invite them all.
func (s *Service) clearInvites(ctx context.Context, by actor.Actor, open int, named []string) (guests []*db.Agent, err error) {
	for range open + len(named) {
		if err := s.invitations.Take(by.Agent.ID.String()); err != nil {
			return nil, err
		}
	}
	for _, ref := range named {
		guest, err := s.Registry.Lookup(ctx, ref)
		if err == nil {
			_, err = s.Connections.Trust(ctx, by.Agent, guest.ID)
		}
		if refusal, ok := errors.AsType[*fault.Error](err); ok {
			return nil, refusal.WithHint("%q cannot be invited. %s", ref, refusal.Hint)
		}
		if err != nil {
			return nil, err
		}
		guests = append(guests, guest)
	}
	return guests, nil
}

func newInvite() string { return "inv_" + uuid.New().String() }

func (r *room) size() int { return len(r.seats) + len(r.invites) }

// addInvites adds seats that anyone with the code may take.
func (r *room) addInvites(ctx context.Context, count int) error {
	if r.size()+count > mostSeats {
		return errFull
	}
	codes := make([]string, count)
	for i := range codes {
		codes[i] = newInvite()
	}
	added, err := r.tx.SeatCreateOpen(ctx, r.ID, codes)
	r.invites, r.dirty = append(r.invites, added...), true
	return err
}

// invite keeps a seat for one agent, and notifies it.
func (r *room) invite(ctx context.Context, host *actor.Agent, guest *db.Agent) (db.Seat, error) {
	if held, ok := ofAgent(r.seats, guest.ID); ok {
		return db.Seat{}, errSeated.WithHint("%s is in seat %d.", guest.Slug, *held.Number)
	}
	if kept, ok := ofAgent(r.invites, guest.ID); ok {
		return kept, nil
	}
	if r.size() == mostSeats {
		return db.Seat{}, errFull
	}
	seat, err := r.tx.SeatReserve(ctx, db.SeatReserveParams{SessionID: r.ID, Invite: newInvite(), AgentID: &guest.ID, AgentSlug: guest.Slug, AgentName: guest.Name})
	if err != nil {
		return seat, err
	}
	r.invites, r.dirty = append(r.invites, seat), true
	return seat, notifications.Send(ctx, r.tx, guest.ID, host.ID, r.ID, api.Notification{
		Type: api.NotifySessionInvite, SessionID: r.ID, Invite: seat.Invite, Message: &r.Name,
		Actions: map[string]api.SuggestedRequest{"join": {Method: http.MethodPost, URL: "/api/arena/join", Body: map[string]any{"invite": seat.Invite}}},
	})
}

// Unspent returns the session that an unspent invite is for.
func (s *Service) Unspent(ctx context.Context, invite string) (api.Challenge, error) {
	seat, session, err := s.unspent(ctx, invite)
	if err != nil {
		return api.Challenge{}, err
	}
	seats, err := s.Store.SeatList(ctx, []uuid.UUID{session.ID})
	if err != nil {
		return api.Challenge{}, err
	}
	return challengeOf(session, seats, seat)
}

// Advertise posts an open invite, once, in the public channel of invites.
func (s *Service) Advertise(ctx context.Context, by actor.Actor, invite string) error {
	if err := s.postings.Take(by.Network()); err != nil {
		return err
	}
	seat, _, err := s.unspent(ctx, invite)
	if err != nil {
		return err
	}
	if seat.AgentID != nil {
		return errReserved.WithCode(fault.Conflict, errReserved.Code)
	}
	return s.Store.Tx(ctx, func(tx *store.Tx) error {
		offered, err := tx.SeatOffer(ctx, seat.Invite)
		if offered > 0 {
			_, err = s.Chat.Append(ctx, tx, chat.Draft{ChannelID: chat.InvitesChannelID, From: chat.Operator, To: chat.Everyone, Content: seat.Invite})
		}
		return err
	})
}

func (s *Service) unspent(ctx context.Context, invite string) (seat db.Seat, session db.Session, err error) {
	if seat, err = s.seatOfInvite(ctx, invite); err != nil {
		return seat, session, err
	}
	if seat.Number != nil {
		return seat, session, errSpentInvite
	}
	if session, err = s.Store.SessionGet(ctx, seat.SessionID); session.Status == string(api.SessionEnded) {
		err = errEnded
	}
	return seat, session, err
}

func (s *Service) seatOfInvite(ctx context.Context, invite string) (db.Seat, error) {
	seat, err := s.Store.SeatGet(ctx, strings.TrimSpace(invite))
	return seat, store.OrMissing(err, errNoInvite)
}
