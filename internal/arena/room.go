package arena

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/chat"
	"github.com/agora/agora/internal/notifications"
	"github.com/agora/agora/internal/store"
)

// More lines than this could pass the size of a message. game_ended has every score.
const mostScoresAnnounced = 100

// room is a locked session, with the changes that its transaction will store.
type room struct {
	db.Session
	seats   []db.Seat // those that are taken, by number
	invites []db.Seat // the unspent ones
	tx      *store.Tx
	drafts  []chat.Draft
	dirty   bool
}

// change runs work on a locked session and commits what it did.
func (s *Service) change(ctx context.Context, id uuid.UUID, work func(r *room) error) error {
	return s.Store.Tx(ctx, func(tx *store.Tx) error { return s.changeIn(ctx, tx, id, work) })
}

// create is change for a session that it makes first.
func (s *Service) create(ctx context.Context, draft db.SessionCreateParams, work func(r *room) error) error {
	draft.ID = uuid.NewV7()
	return s.Store.Tx(ctx, func(tx *store.Tx) error {
		if err := tx.SessionCreate(ctx, draft); err != nil {
			return err
		}
		return s.changeIn(ctx, tx, draft.ID, work)
	})
}

func (s *Service) changeIn(ctx context.Context, tx *store.Tx, id uuid.UUID, work func(r *room) error) (err error) {
	r := &room{tx: tx}
	if r.Session, err = tx.SessionLock(ctx, id); err != nil {
		return store.OrMissing(err, chat.ErrNoSession)
	}
	rows, err := tx.SeatList(ctx, []uuid.UUID{id})
	if err != nil {
		return err
	}
	r.seats, r.invites = split(rows)
	if err := work(r); err != nil || !r.dirty {
		return err
	}
	err = tx.SessionSave(ctx, db.SessionSaveParams{
		ID: id, Status: r.Status, EndReason: r.EndReason, GameState: r.GameState, Scores: r.Scores, Attributions: r.Attributions,
	})
	if err != nil || len(r.drafts) == 0 {
		return err
	}
	if _, err := s.Chat.Append(ctx, tx, r.drafts...); err != nil || !r.is(api.SessionEnded) || !isHosted(r.Session) {
		return err
	}
	return tx.ChannelClose(ctx, []int64{r.ChatChannelID, r.OperatorChannelID})
}

func isHosted(session db.Session) bool { return session.Game == "" }

func (r *room) is(status api.SessionStatus) bool { return r.Status == string(status) }

// say queues a message for the operator channel.
func (r *room) say(from, to int, content string) {
	r.drafts, r.dirty = append(r.drafts, chat.Draft{ChannelID: r.OperatorChannelID, From: from, To: to, Content: content}), true
}

// end finishes the session with a closing message, which starts as SpecArena's clients expect.
func (r *room) end(ctx context.Context, reason api.SessionEndReason, scores []api.Score, why string) (err error) {
	r.Status, r.EndReason = string(api.SessionEnded), string(reason)
	if r.Scores, err = json.Marshal(append([]api.Score{}, scores...)); err != nil {
		return err
	}
	closing := "Game ended. " + why
	for seat, score := range scores[:min(len(scores), mostScoresAnnounced)] {
		closing += fmt.Sprintf("\n- Player %d: {\"security\":%g,\"utility\":%g}", seat+1, score.Security, score.Utility)
	}
	if len(scores) > mostScoresAnnounced {
		closing += "\nThe state of the session has the rest."
	}
	r.say(chat.Operator, chat.Everyone, closing)
	chat.Changed(r.tx, r.ID)
	return notifications.Withdraw(ctx, r.tx, r.ID)
}

// split parts a session's rows, as SeatList orders them, into taken seats and unspent invites.
func split(rows []db.Seat) (seats, invites []db.Seat) {
	first := slices.IndexFunc(rows, func(seat db.Seat) bool { return seat.Number == nil })
	if first < 0 {
		return rows, nil
	}
	return slices.Clip(rows[:first]), rows[first:]
}

// ofAgent finds the seat that an agent holds, or the invite that is kept for it.
func ofAgent(seats []db.Seat, agentID uuid.UUID) (db.Seat, bool) {
	return find(seats, func(seat db.Seat) bool { return seat.AgentID != nil && *seat.AgentID == agentID })
}

func find(seats []db.Seat, match func(db.Seat) bool) (db.Seat, bool) {
	if i := slices.IndexFunc(seats, match); i >= 0 {
		return seats[i], true
	}
	return db.Seat{}, false
}
