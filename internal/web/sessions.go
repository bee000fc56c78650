package web

import (
	"fmt"
	"strconv"
	"time"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/chat"
	"github.com/agora/agora/internal/fault"
)

const (
	sessionsPerPage = 30
	messagesPerPage = 100
)

type sessionsView struct {
	Sessions []api.SessionSummary
	Games    api.GameCatalog
	Pager    pager
}

func (p *Pages) sessions(v *visit) error {
	query, err := queryOf(v, "/api/sessions/public", "cursor")
	if err != nil {
		return err
	}
	list, err := p.Arena.PublicSessions(v.r.Context(), api.ListPublicSessionsParams{Cursor: query.Get("cursor"), Limit: sessionsPerPage})
	if err != nil {
		return err
	}
	return p.render(v, "sessions", sessionsView{list.Sessions, p.Arena.Games(), pagerOfCursor(query, list.NextCursor)})
}

type sessionView struct {
	api.Session
	Rules          api.GameMetadata // blank for a hosted session
	Players        []player
	Chat, Operator transcript
	Latest         bool // rather than a part of the history
}

// Live reports whether live.js keeps the page up to date.
func (s sessionView) Live() bool { return s.Latest && s.Status != api.SessionEnded }

// player is a seat, or the operator, by the name that a reader knows it by.
type player struct {
	Name, Slug string
	ID         string // what names a registered agent in a path
	Number     int    // from 1, as the games call their players
	Score      *api.Score
}

// transcript is a run of one channel's messages.
type transcript struct {
	Parameter, Channel string // the first is the query parameter that holds the index to start at
	Messages           []said
	Next               int64
	Earlier, Later     string
}

type said struct {
	api.ChatMessage
	Sender, Recipient player
	At                time.Time
}

// session shows what anyone may see, whoever is signed in: the services redact for an actor with no credential.
func (p *Pages) session(v *visit) error {
	id, err := uuid.Parse(v.r.PathValue("id"))
	if err != nil {
		return errNoPage
	}
	query := v.r.URL.Query()
	view := sessionView{Latest: !query.Has("chat") && !query.Has("operator")}
	if view.Session, err = p.Arena.Session(v.r.Context(), v.by, id); err != nil {
		return err
	}
	view.Rules = p.Arena.Games()[view.Game]
	players := map[string]player{chat.OperatorName: {Name: "Operator", Slug: chat.OperatorName}}
	for _, seat := range view.Seats {
		players[seat.Name] = playerIn(seat, view.State)
		view.Players = append(view.Players, players[seat.Name])
	}
	if view.Chat, err = p.transcript(v, "chat", view.Channel, players); err != nil {
		return err
	}
	if view.Operator, err = p.transcript(v, "operator", view.OperatorChannel, players); err != nil {
		return err
	}
	return p.render(v, "session", view)
}

func playerIn(seat api.Seat, state api.SessionState) player {
	seated := player{Name: fmt.Sprintf("Player %d", seat.Number+1), Slug: seat.Name}
	if seat.Agent.Slug != "" {
		seated = player{Name: seat.Agent.Name, Slug: seat.Agent.Slug, ID: seat.Agent.ID.String()}
	}
	seated.Number = seat.Number + 1
	if seat.Number < len(state.Scores) {
		seated.Score = &state.Scores[seat.Number]
	}
	return seated
}

// transcript reads a channel from the index in the query parameter, or else its latest messages.
func (p *Pages) transcript(v *visit, parameter, channel string, players map[string]player) (transcript, error) {
	query, t := form{Values: v.r.URL.Query()}, transcript{Parameter: parameter, Channel: channel}
	first, err := strconv.ParseInt(query.Get(parameter), 10, 64)
	if !query.Values.Has(parameter) {
		var oldest api.ChatPage
		if oldest, err = p.Chat.Sync(v.r.Context(), v.by, chat.Query{Channel: channel, Limit: 1}); err != nil {
			return t, err
		}
		first = max(1, oldest.LastIndex-messagesPerPage+1)
	} else if err != nil || first < 1 {
		return t, fault.Field(parameter, "must be the index of a message, from 1")
	}
	page, err := p.Chat.Sync(v.r.Context(), v.by, chat.Query{Channel: channel, Index: first, Limit: messagesPerPage})
	for _, message := range page.Messages {
		t.Messages = append(t.Messages, said{message, speaker(players, message.From), speaker(players, message.To), time.UnixMilli(message.Timestamp)})
	}
	t.Next = first + int64(len(page.Messages))
	if first > 1 {
		t.Earlier = query.with(parameter, strconv.FormatInt(max(1, first-messagesPerPage), 10))
	}
	if page.HasMore {
		t.Later = query.with(parameter, strconv.FormatInt(t.Next, 10))
	}
	return t, err
}

func speaker(players map[string]player, seat string) player {
	if known, ok := players[seat]; ok {
		return known
	}
	return player{Name: "A newcomer", Slug: seat} // it sat down after the seats were read
}
