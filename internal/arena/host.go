package arena

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/chat"
	"github.com/agora/agora/internal/fault"
)

const mostStateBytes = 64 << 10

var errNotHost = fault.New(fault.Forbidden, "not_host", "Only the host of a session may do this")

// Host opens a session with the acting agent in seat 0.
func (s *Service) Host(ctx context.Context, by actor.Actor, wanted api.NewSession) (api.Session, error) {
	name := strings.TrimSpace(wanted.Name)
	if name == "" {
		return api.Session{}, fault.Field("name", "is blank")
	}
	if 1+wanted.Invites+len(wanted.Agents) > mostSeats {
		return api.Session{}, errFull.WithCode(fault.Invalid, errFull.Code)
	}
	if err := s.hostings.Take(by.Agent.ID.String()); err != nil {
		return api.Session{}, err
	}
	guests, err := s.clearInvites(ctx, by, wanted.Invites, wanted.Agents)
	if err != nil {
		return api.Session{}, err
	}
	draft := db.SessionCreateParams{
		Name: name, Visibility: string(cmp.Or(wanted.Visibility, api.SessionPrivate)), Status: string(api.SessionActive), GameState: []byte("null"),
	}
	var made *room
	err = s.create(ctx, draft, func(r *room) error {
		made = r
		if err := r.addInvites(ctx, 1+wanted.Invites); err != nil {
			return err
		}
		if _, err := s.take(ctx, r, r.invites[0].Invite, agentPlayer(by.Agent)); err != nil {
			return err
		}
		for _, guest := range guests {
			if _, err := r.invite(ctx, by.Agent, guest); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return api.Session{}, err
	}
	return s.viewOf(ctx, made.Session, made.seats, made.invites)
}

// Announce speaks as the operator of a session that the actor hosts.
func (s *Service) Announce(ctx context.Context, by actor.Actor, id uuid.UUID, said api.Announcement, idempotencyKey string) (api.SentMessage, error) {
	to := chat.Everyone
	session, err := s.Chat.Session(ctx, by, id, hostOnly(by), func(session *chat.Session) (err error) {
		if said.To != "" {
			to, err = chat.FindSeat(session.Seats, said.To)
		}
		return err
	})
	if err != nil {
		return api.SentMessage{}, err
	}
	if err := s.Chat.ThrottleWrite(by, said.Content); err != nil {
		return api.SentMessage{}, err
	}
	return s.Chat.Post(ctx, session, chat.Draft{ChannelID: session.Row.OperatorChannelID, From: chat.Operator, To: to, Content: said.Content}, idempotencyKey)
}

// End finishes a session that the actor hosts.
func (s *Service) End(ctx context.Context, by actor.Actor, id uuid.UUID, result api.SessionResult) (api.Session, error) {
	if _, err := s.Chat.Session(ctx, by, id, hostOnly(by)); err != nil {
		return api.Session{}, err
	}
	state, err := json.Marshal(result.GameState)
	if err != nil {
		return api.Session{}, err
	}
	if len(state) > mostStateBytes {
		return api.Session{}, fault.Field("gameState", "is over %d bytes", mostStateBytes)
	}
	err = s.change(ctx, id, func(r *room) error {
		if r.is(api.SessionEnded) {
			return errEnded
		}
		if seats := len(r.seats); len(result.Scores) > 0 && len(result.Scores) != seats {
			return fault.Field("scores", "must hold one for each of the %d seats, the host's first", seats)
		}
		r.GameState = state
		return r.end(ctx, api.SessionCompleted, result.Scores, "The host has closed the session.")
	})
	if err != nil {
		return api.Session{}, err
	}
	return s.Session(ctx, by, id)
}

func hostOnly(by actor.Actor) func(*chat.Session) error {
	return func(session *chat.Session) error {
		if !hosts(by, session) {
			return errNotHost
		}
		return nil
	}
}

func hosts(by actor.Actor, session *chat.Session) bool {
	return isHosted(session.Row) && by.Agent != nil && *session.Seats[0].AgentID == by.Agent.ID
}
