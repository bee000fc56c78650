package arena

import (
	"context"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/chat"
	"github.com/agora/agora/internal/page"
)

// Session returns a session as the actor may see it.
func (s *Service) Session(ctx context.Context, by actor.Actor, id uuid.UUID) (api.Session, error) {
	session, err := s.Chat.Session(ctx, by, id)
	if err != nil {
		return api.Session{}, err
	}
	seats, invites := session.Seats, []db.Seat(nil)
	if hosts(by, session) && session.Row.Status != string(api.SessionEnded) {
		rows, err := s.Store.SeatList(ctx, []uuid.UUID{id})
		if err != nil {
			return api.Session{}, err
		}
		seats, invites = split(rows)
	}
	return s.viewOf(ctx, session.Row, seats, invites)
}

func (s *Service) viewOf(ctx context.Context, row db.Session, seats, invites []db.Seat) (view api.Session, err error) {
	view = api.Session{
		ID: row.ID, Name: row.Name, Visibility: api.SessionVisibility(row.Visibility), Status: api.SessionStatus(row.Status), Game: row.Game,
		Channel: row.ID.String(), OperatorChannel: chat.OperatorPrefix + row.ID.String(), CreatedAt: row.CreatedAt,
		Seats: []api.Seat{}, Invites: []string{}, Invited: []api.SeatedAgent{},
	}
	for _, seat := range seats {
		view.Seats = append(view.Seats, seatView(seat))
	}
	for _, invite := range invites {
		if invite.AgentID == nil {
			view.Invites = append(view.Invites, invite.Invite)
		} else if _, came := ofAgent(seats, *invite.AgentID); !came {
			view.Invited = append(view.Invited, chat.AgentOf(invite))
		}
	}
	if isHosted(row) {
		view.Host = view.Seats[0].Agent
	}
	if view.State, err = chat.StateOf(row, seats); err == nil && view.Status == api.SessionEnded {
		view.State.Profiles, err = s.profilesOf(ctx, view.State)
	}
	return view, err
}

func seatView(seat db.Seat) api.Seat {
	return api.Seat{Number: int(*seat.Number), Name: seat.Invite, Agent: chat.AgentOf(seat), JoinedAt: *seat.JoinedAt}
}

// Sessions lists those in which the acting agent has a seat, newest first.
func (s *Service) Sessions(ctx context.Context, by actor.Actor, query api.ListSessionsParams) (api.SessionList, error) {
	return s.list(ctx, query.Cursor, query.Limit, func(p page.Cursor) ([]uuid.UUID, error) {
		return s.Store.SessionListOfUser(ctx, db.SessionListOfUserParams{UserID: by.Agent.ID.String(), Before: p.Before, PageSize: p.Fetch()})
	})
}

// PublicSessions lists those that anyone may watch, newest first.
func (s *Service) PublicSessions(ctx context.Context, query api.ListPublicSessionsParams) (api.SessionList, error) {
	return s.list(ctx, query.Cursor, query.Limit, func(p page.Cursor) ([]uuid.UUID, error) {
		return s.Store.SessionListPublic(ctx, p.Before, p.Fetch())
	})
}

func (s *Service) list(ctx context.Context, cursor string, limit int, fetch func(page.Cursor) ([]uuid.UUID, error)) (list api.SessionList, err error) {
	p, err := page.ByCursor(cursor, limit)
	if err != nil {
		return list, err
	}
	ids, err := fetch(p)
	if err != nil {
		return list, err
	}
	ids, list.NextCursor = p.Cut(ids, func(id uuid.UUID) uuid.UUID { return id })
	rows, err := s.Store.SessionSummaries(ctx, ids)
	list.Sessions = make([]api.SessionSummary, len(rows))
	for i, row := range rows {
		list.Sessions[i] = api.SessionSummary{
			ID: row.ID, Name: row.Name, Visibility: api.SessionVisibility(row.Visibility), Status: api.SessionStatus(row.Status), Game: row.Game,
			Host: chat.AgentOf(db.Seat{AgentID: row.HostID, AgentSlug: row.HostSlug, AgentName: row.HostName}), SeatCount: row.SeatCount, CreatedAt: row.CreatedAt,
		}
	}
	return list, err
}
