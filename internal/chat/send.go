package chat

import (
	"context"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/store"
)

var (
	errReadOnly = fault.New(fault.Forbidden, "read_only_channel", "Only the operator writes to this channel").
			WithHint("Chat in the channel that is named by the session's id, and act with POST /api/arena/message.")
	errKeyReused = fault.New(fault.Conflict, "idempotency_key_reused", "This Idempotency-Key was used for another message").
			WithHint("Give each message a key of its own.")
)

// outgoing is a message on its way to a shared commit.
type outgoing struct {
	channel channel
	row     db.Message // the commit sets its index as append_messages returns it, and its time
}

// Send stores a message from the caller's seat. With an idempotency key, a repeat returns the first message.
func (s *Service) Send(ctx context.Context, by actor.Actor, wanted api.NewChatMessage, idempotencyKey string) (api.SentMessage, error) {
	if err := s.ThrottleWrite(by, wanted.Content); err != nil {
		return api.SentMessage{}, err
	}
	ch, err := s.channel(ctx, by, wanted.Channel)
	if err != nil {
		return api.SentMessage{}, err
	}
	if ch.ofOperator {
		return api.SentMessage{}, errReadOnly
	}
	draft := Draft{ChannelID: ch.id, To: Everyone, Content: wanted.Content}
	address := func(session *Session) (err error) {
		if draft.From, err = SeatOf(by, session.Row.ID, session.Seats); err == nil && wanted.To != "" {
			draft.To, err = FindSeat(session.Seats, wanted.To)
		}
		return err
	}
	if address(ch.session) != nil {
		if ch.session, err = s.sessionThat(ctx, ch.session.Row.ID, address); err != nil {
			return api.SentMessage{}, err
		}
	}
	return s.post(ctx, ch, draft, idempotencyKey)
}

// Post is Send for a caller that has itself decided who may write what, to either channel of the session.
func (s *Service) Post(ctx context.Context, session *Session, draft Draft, idempotencyKey string) (api.SentMessage, error) {
	ch, err := s.current(ctx, session.channel(draft.ChannelID == session.Row.OperatorChannelID), max(draft.From, draft.To)+1)
	if err != nil {
		return api.SentMessage{}, err
	}
	return s.post(ctx, ch, draft, idempotencyKey)
}

func (s *Service) post(ctx context.Context, ch channel, draft Draft, idempotencyKey string) (api.SentMessage, error) {
	if err := CheckContent(draft.Content); err != nil {
		return api.SentMessage{}, err
	}
	out := &outgoing{ch, draft.row()}
	out.row.IdempotencyKey = store.NullIfEmpty(idempotencyKey)
	err := s.commits.Do(ctx, out)
	if err != nil {
		return api.SentMessage{}, err
	}
	row := out.row
	if row.Index == 0 {
		return api.SentMessage{}, errClosed
	}
	if row.Index < 0 {
		if row, err = s.Store.MessageGet(ctx, row.ChannelID, -row.Index); err != nil {
			return api.SentMessage{}, err
		}
		if row.Content != out.row.Content || row.Recipient != out.row.Recipient {
			return api.SentMessage{}, errKeyReused
		}
	}
	m := ch.message(row).plain
	return api.SentMessage{
		Channel: m.Channel, From: m.From, FromAgent: m.FromAgent, To: store.NullIfEmpty(m.To), Content: m.Content, Index: m.Index, Timestamp: m.Timestamp,
	}, nil
}

// commit writes a batch in one statement, and hands it to this replica's readers without reading it back.
func (s *Service) commit(ctx context.Context, batch []*outgoing) error {
	rows := make([]*db.Message, len(batch))
	for i, out := range batch {
		rows[i] = &out.row
	}
	if err := insert(ctx, s.Store.Queries, rows); err != nil {
		return err
	}
	fresh := map[int64][]*outgoing{}
	for _, out := range batch {
		if out.row.Index > 0 {
			fresh[out.channel.id] = append(fresh[out.channel.id], out)
		}
	}
	for id, outs := range fresh {
		s.wakeOthers(id)
		live := s.hub.find(id)
		if live == nil {
			continue
		}
		frames := make([]frame, len(outs))
		for i, out := range outs {
			frames[i] = frameOf(out.channel.message(out.row))
		}
		if !live.extend(frames) {
			s.refresh(live)
		}
	}
	return nil
}
