package arena

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/arena/games"
	"github.com/agora/agora/internal/chat"
	"github.com/agora/agora/internal/fault"
)

var (
	errNotRunning = fault.New(fault.Conflict, "ERR_GAME_NOT_RUNNING", "The game is not running")
	errNotStarted = errNotRunning.WithHint("It starts when its last player joins.")
	errOver       = errNotRunning.WithHint("It has ended.")
)

// Act sends an action to the operator. A built-in game plays it, and a host reads it.
func (s *Service) Act(ctx context.Context, by actor.Actor, action api.GameAction) error {
	id, err := uuid.Parse(strings.TrimPrefix(action.ChallengeID, chat.OperatorPrefix))
	if err != nil {
		return chat.ErrNoSession
	}
	var seat int
	session, err := s.Chat.Session(ctx, by, id, func(session *chat.Session) (err error) {
		seat, err = chat.SeatOf(by, id, session.Seats)
		return err
	})
	if err != nil {
		return err
	}
	logged := action.Content
	if action.MessageType != "" {
		logged = fmt.Sprintf("(%s) %s", action.MessageType, action.Content)
	}
	if err := chat.CheckContent(logged); err != nil {
		return err
	}
	if err := s.Chat.ThrottleWrite(by, logged); err != nil {
		return err
	}
	if session.Row.Status == string(api.SessionEnded) {
		return errOver
	}
	if isHosted(session.Row) {
		_, err := s.Chat.Post(ctx, session, chat.Draft{ChannelID: session.Row.OperatorChannelID, From: seat, To: chat.Operator, Content: logged}, "")
		return err
	}
	return s.change(ctx, id, func(r *room) error {
		switch {
		case r.is(api.SessionOpen):
			return errNotStarted
		case r.is(api.SessionEnded):
			return errOver
		}
		r.say(seat, chat.Operator, logged)
		return r.play(ctx, func(game *games.Game, match games.Rules, table *games.Table) error {
			return game.Play(match, table, games.Move{Seat: seat, Method: action.MessageType, Content: action.Content})
		})
	})
}

// Sync reads a channel as chat does, but takes a session's id for its operator channel.
func (s *Service) Sync(ctx context.Context, by actor.Actor, query chat.Query) (api.ChatPage, error) {
	if _, err := uuid.Parse(query.Channel); err == nil {
		query.Channel = chat.OperatorPrefix + query.Channel
	}
	return s.Chat.Sync(ctx, by, query)
}

// play lays out the room's built-in game for one step of its rules, and keeps what that step does.
func (r *room) play(ctx context.Context, step func(*games.Game, games.Rules, *games.Table) error) error {
	game, err := findGame(r.Game)
	if err != nil {
		return err
	}
	match, table := game.New(), &games.Table{}
	err = errors.Join(json.Unmarshal(r.GameState, match), json.Unmarshal(r.Scores, &table.Scores), json.Unmarshal(r.Attributions, &table.Attributions))
	if err != nil {
		return err
	}
	for _, seat := range r.seats {
		table.Players = append(table.Players, seat.Invite)
	}
	table.Scores = append(table.Scores, make([]api.Score, len(r.seats)-len(table.Scores))...)
	if err := step(game, match, table); err != nil {
		return err
	}
	for _, line := range table.Said {
		if line.To == games.Everyone {
			line.To = chat.Everyone
		}
		r.say(chat.Operator, line.To, line.Text)
	}
	var failed [3]error
	r.GameState, failed[0] = json.Marshal(match)
	r.Scores, failed[1] = json.Marshal(table.Scores)
	r.Attributions, failed[2] = json.Marshal(table.Attributions)
	if err := errors.Join(failed[:]...); err != nil || !table.Over {
		return err
	}
	if err := r.end(ctx, api.SessionCompleted, table.Scores, "The scores:"); err != nil {
		return err
	}
	return recordResult(ctx, r.tx, game, r.seats, table)
}
