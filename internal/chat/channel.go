package chat

import (
	"context"
	"errors"
	"strings"
	"uuid"

	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
)

// The channels beside a session's chat, which is named by the session's id.
const (
	OperatorPrefix   = "challenge_"
	InvitesChannel   = "invites"
	InvitesChannelID = 1

	chatPrefix = "chat_" // some SpecArena agents put it before the id
)

var errNoChannel = fault.New(fault.NotFound, "channel_not_found", "No such channel").
	WithHint("A channel is a session's id, challenge_ and the id, or invites. A private session shows only to those who have joined it.")

type channel struct {
	id         int64
	name       string
	session    *Session // nil for invites
	ofOperator bool     // only the operator and the arena write to it
}

// channel returns the named channel, if the caller may read it.
func (s *Service) channel(ctx context.Context, by actor.Actor, name string) (channel, error) {
	if name == InvitesChannel {
		return channel{id: InvitesChannelID, name: name, ofOperator: true}, nil
	}
	text, ofOperator := strings.CutPrefix(strings.TrimSpace(name), OperatorPrefix)
	id, err := uuid.Parse(strings.TrimPrefix(text, chatPrefix))
	if err != nil {
		return channel{}, errNoChannel
	}
	session, err := s.Session(ctx, by, id)
	if errors.Is(err, ErrNoSession) {
		err = errNoChannel
	}
	if err != nil {
		return channel{}, err
	}
	return session.channel(ofOperator), nil
}

func (s *Session) channel(ofOperator bool) channel {
	if ofOperator {
		return channel{s.Row.OperatorChannelID, OperatorPrefix + s.Row.ID.String(), s, true}
	}
	return channel{s.Row.ChatChannelID, s.Row.ID.String(), s, false}
}

// current returns the channel with its session as it is now, with at least so many seats.
func (s *Service) current(ctx context.Context, ch channel, seats int) (_ channel, err error) {
	if ch.session != nil {
		ch.session, err = s.sessionThat(ctx, ch.session.Row.ID, func(session *Session) error {
			if len(session.Seats) < seats {
				return errors.New("a message names a seat that nobody has taken")
			}
			return nil
		})
	}
	return ch, err
}

func (ch channel) ended() bool { return ch.session != nil && ch.session.ended() }
