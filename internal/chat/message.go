package chat

import (
	"context"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
)

// The senders and recipients that are not seats.
const (
	Operator     = -1
	Everyone     = -2
	OperatorName = "operator"
)

const noSeat = -1

// A message is a stored one, with its names filled in. It leaves the package only through redact.
type message struct {
	plain   api.ChatMessage
	parties parties
}

// parties says who may read a message. A nil seat is the operator of a built-in game.
type parties struct {
	private  bool
	from, to *db.Seat
}

// A viewer is known by its credential, not by a seat, so that a stream shows the DMs of a seat taken after it opened.
type viewer struct {
	agent   uuid.UUID
	seat    int
	seesAll bool
}

// viewerOf takes it that a session key has been checked against the session.
func viewerOf(by actor.Actor) viewer {
	v := viewer{seat: noSeat}
	if by.Agent != nil {
		v.agent = by.Agent.ID
	}
	if by.Seat != nil {
		v.seat = by.Seat.Number
	}
	return v
}

// viewer opens the operator channel of a built-in game once it has ended.
func (ch channel) viewer(by actor.Actor) viewer {
	v := viewerOf(by)
	v.seesAll = ch.ofOperator && ch.ended() && !ch.session.hosted()
	return v
}

func (v *viewer) holds(seat *db.Seat) bool {
	return seat != nil && (int(*seat.Number) == v.seat || seat.AgentID != nil && *seat.AgentID == v.agent)
}

// redact chooses between the two views of a message, in whatever form a reader needs them.
func (v *viewer) redact[T any](p parties, plain, redacted T) T {
	if !p.private || v.seesAll || v.holds(p.from) || v.holds(p.to) {
		return plain
	}
	return redacted
}

func (m *message) redacted() api.ChatMessage {
	hidden := m.plain
	hidden.Content, hidden.Redacted = "", true
	return hidden
}

func (v *viewer) view(messages []message) []api.ChatMessage {
	viewed := make([]api.ChatMessage, len(messages))
	for i := range messages {
		m := &messages[i]
		viewed[i] = v.redact(m.parties, m.plain, m.redacted())
	}
	return viewed
}

// messages names the parties of rows, which can be newer than the channel's copy of the seats.
func (s *Service) messages(ctx context.Context, ch channel, rows []db.Message) (_ []message, err error) {
	seats := 0
	for _, row := range rows {
		seats = max(seats, row.Sender+1, row.Recipient+1)
	}
	if ch.session != nil && seats > len(ch.session.Seats) {
		if ch, err = s.current(ctx, ch, seats); err != nil {
			return nil, err
		}
	}
	messages := make([]message, len(rows))
	for i, row := range rows {
		messages[i] = ch.message(row)
	}
	return messages, nil
}

func (ch channel) message(row db.Message) message {
	m := message{plain: api.ChatMessage{Channel: ch.name, Content: row.Content, Index: row.Index, Timestamp: row.SentAt.UnixMilli()}}
	if m.plain.From, m.parties.from = ch.party(row.Sender); row.Sender != Operator {
		m.plain.FromAgent = AgentOf(*m.parties.from)
	}
	if m.parties.private = row.Recipient != Everyone; m.parties.private {
		m.plain.To, m.parties.to = ch.party(row.Recipient)
	}
	return m
}

// party is the name of a sender or a recipient, and the seat that reads its DMs. A host is its session's operator.
func (ch channel) party(number int) (string, *db.Seat) {
	switch {
	case number != Operator:
		return ch.session.Seats[number].Invite, &ch.session.Seats[number]
	case ch.session != nil && ch.session.hosted():
		return OperatorName, &ch.session.Seats[0]
	}
	return OperatorName, nil
}
