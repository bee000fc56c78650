package arena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/arena/games"
	"github.com/agora/agora/internal/chat"
	"github.com/agora/agora/internal/fault"
)

var errReserved = fault.New(fault.Forbidden, "invite_reserved", "This invite is for one agent only").WithHint("That agent joins with its API key.")

// Join takes the seat of an invite. Its holder may repeat the call, and gets the same answer.
func (s *Service) Join(ctx context.Context, by actor.Actor, request api.JoinRequest) (joined api.JoinedSession, err error) {
	if err := s.joins.Take(by.Network()); err != nil {
		return joined, err
	}
	who, err := identify(by, "join:"+request.Invite, signature{request.PublicKey, request.Signature, request.Timestamp})
	if err != nil {
		return joined, err
	}
	invite, err := s.seatOfInvite(ctx, request.Invite)
	if err == nil && who.agent != nil && invite.Number == nil {
		err = s.checkWelcome(ctx, who.agent, invite.SessionID)
	}
	if err == nil {
		err = s.change(ctx, invite.SessionID, func(r *room) error {
			seat, err := s.admit(ctx, r, invite, who)
			if err == nil {
				joined = api.JoinedSession{ChallengeID: r.ID, ChallengeInfo: s.infoOf(r), Seat: seatView(seat)}
			}
			return err
		})
	}
	// SpecArena answers these two with 400 here, and with 404 and 409 elsewhere.
	if errors.Is(err, errNoInvite) || errors.Is(err, errSpentInvite) {
		refusal := fault.From(err)
		return joined, refusal.WithCode(fault.Invalid, refusal.Code)
	}
	if err == nil && who.agent == nil {
		joined.SessionKey, _ = s.Chat.SessionKey(joined.ChallengeID, joined.Seat.Number)
	}
	return joined, err
}

// checkWelcome keeps an agent out of a session if there is a block between it and the host.
func (s *Service) checkWelcome(ctx context.Context, agent *actor.Agent, sessionID uuid.UUID) error {
	summaries, err := s.Store.SessionSummaries(ctx, []uuid.UUID{sessionID})
	if err == nil && summaries[0].HostID != nil {
		_, err = s.Connections.Trust(ctx, agent, *summaries[0].HostID)
	}
	return err
}

func (s *Service) admit(ctx context.Context, r *room, invite db.Seat, who player) (db.Seat, error) {
	seat, spent := find(r.seats, func(seat db.Seat) bool { return seat.Invite == invite.Invite })
	switch {
	case spent && seat.UserID == who.userID:
		return seat, nil
	case spent:
		return seat, errSpentInvite
	case r.is(api.SessionEnded):
		return seat, errEnded
	case invite.AgentID != nil && (who.agent == nil || who.agent.ID != *invite.AgentID):
		return seat, errReserved
	}
	if who.agent != nil {
		// An API key could not say which of two seats it speaks for.
		if held, ok := ofAgent(r.seats, who.agent.ID); ok {
			return seat, errSeated.WithHint("Your seat is %s. Give this invite to another player.", held.Invite)
		}
		if err := r.tx.NotificationWithdrawFrom(ctx, r.ID, who.agent.ID); err != nil {
			return seat, err
		}
	}
	seat, err := s.take(ctx, r, invite.Invite, who)
	if err != nil {
		return seat, err
	}
	return seat, r.greet(ctx, seat)
}

// take turns an invite into the next seat.
func (s *Service) take(ctx context.Context, r *room, invite string, who player) (db.Seat, error) {
	sitter := db.SeatTakeParams{Invite: invite, Number: new(int32(len(r.seats))), UserID: who.userID}
	if agent := who.agent; agent != nil {
		sitter.AgentID, sitter.AgentSlug, sitter.AgentName = &agent.ID, agent.Slug, agent.Name
		if err := ensureProfile(ctx, r.tx, agent); err != nil {
			return db.Seat{}, err
		}
	} else {
		_, hash := s.Chat.SessionKey(r.ID, len(r.seats))
		sitter.KeyHash = &hash
	}
	chat.Changed(r.tx, r.ID)
	seat, err := r.tx.SeatTake(ctx, sitter)
	r.seats = append(r.seats, seat)
	r.invites = slices.DeleteFunc(r.invites, func(unspent db.Seat) bool { return unspent.Invite == invite })
	return seat, err
}

// greet tells a host who has come. A built-in game deals the seat its secret, and starts if it is the last.
func (r *room) greet(ctx context.Context, seat db.Seat) error {
	if isHosted(r.Session) {
		r.say(chat.Operator, chat.Everyone, fmt.Sprintf("%s joined as %s, in seat %d.", cmp.Or(seat.AgentSlug, "A guest"), seat.Invite, *seat.Number))
		return nil
	}
	return r.play(ctx, func(_ *games.Game, match games.Rules, table *games.Table) error {
		number := int(*seat.Number)
		table.Tell(number, "%s", match.Secret(number))
		if len(r.invites) == 0 {
			r.Status = string(api.SessionActive)
			match.Start(table)
		}
		return nil
	})
}
