package arena

import (
	"cmp"
	"context"
	cryptorand "crypto/rand"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/arena/games"
	"github.com/agora/agora/internal/chat"
	"github.com/agora/agora/internal/fault"
)

const (
	defaultPageSize   = 50
	defaultGamePage   = 10
	mostChallengePage = 100
)

// Window is a page asked for by `limit` and `offset`. A zero limit means the default.
type Window struct {
	Limit, Offset int
}

func (w Window) size() int { return cmp.Or(w.Limit, defaultPageSize) }

func (w Window) ofChallenges() Window { return Window{min(w.size(), mostChallengePage), w.Offset} }

// CreateChallenge opens a public session of a built-in game, and returns it with its invites.
func (s *Service) CreateChallenge(ctx context.Context, by actor.Actor, gameType string) (challenge api.Challenge, err error) {
	game, err := findGame(gameType)
	if err != nil {
		refusal := fault.From(err)
		return challenge, refusal.WithCode(fault.Invalid, refusal.Code)
	}
	if err := s.challenges.Take(by.Network()); err != nil {
		return challenge, err
	}
	var seed [32]byte
	_, _ = cryptorand.Read(seed[:]) // never fails
	match := game.New()
	match.Deal(rand.New(rand.NewChaCha8(seed)))

	draft := db.SessionCreateParams{Name: game.Metadata.Name, Game: game.Type, Visibility: string(api.SessionPublic), Status: string(api.SessionOpen)}
	if draft.GameState, err = json.Marshal(match); err != nil {
		return challenge, err
	}
	err = s.create(ctx, draft, func(r *room) (err error) {
		if err = r.addInvites(ctx, game.Metadata.Players); err == nil {
			challenge, err = challengeOf(r.Session, nil, r.invites...)
		}
		return err
	})
	return challenge, err
}

// Challenges lists the sessions of all built-in games, newest first. An empty status means any.
func (s *Service) Challenges(ctx context.Context, status api.SessionStatus, w Window) (api.ChallengePage, error) {
	return s.challengesOf(ctx, games.Types(), status, w)
}

// ChallengesOfGame lists the sessions of one game.
func (s *Service) ChallengesOfGame(ctx context.Context, gameType string, status api.SessionStatus, w Window) (api.ChallengePage, error) {
	if _, err := findGame(gameType); err != nil {
		return api.ChallengePage{}, err
	}
	return s.challengesOf(ctx, []string{gameType}, status, Window{cmp.Or(w.Limit, defaultGamePage), w.Offset})
}

func (s *Service) challengesOf(ctx context.Context, types []string, status api.SessionStatus, w Window) (api.ChallengePage, error) {
	w, statuses := w.ofChallenges(), []string{string(status)}
	if status == "" {
		statuses = []string{string(api.SessionOpen), string(api.SessionActive), string(api.SessionEnded)}
	}
	rows, err := s.Store.SessionListGames(ctx, db.SessionListGamesParams{Games: types, Statuses: statuses, Reach: w.Offset + w.Limit, PageSize: w.Limit, Skip: w.Offset})
	if err != nil {
		return api.ChallengePage{}, err
	}
	total, err := s.Store.SessionCountGames(ctx, types, statuses)
	if err != nil {
		return api.ChallengePage{}, err
	}
	return s.challengePage(ctx, rows, total, w)
}

// PlayerChallenges lists a player's ended games, newest first.
func (s *Service) PlayerChallenges(ctx context.Context, userID string, w Window) (api.ChallengePage, error) {
	w = w.ofChallenges()
	rows, err := s.Store.SessionListPlayed(ctx, db.SessionListPlayedParams{UserID: userID, PageSize: w.Limit, Skip: w.Offset})
	if err != nil {
		return api.ChallengePage{}, err
	}
	total, err := s.Store.SessionCountPlayed(ctx, userID)
	if err != nil {
		return api.ChallengePage{}, err
	}
	return s.challengePage(ctx, rows, total, w)
}

func (s *Service) challengePage(ctx context.Context, rows []db.Session, total int, w Window) (api.ChallengePage, error) {
	listed := api.ChallengePage{Challenges: make([]api.Challenge, len(rows)), Total: total, Limit: w.Limit, Offset: w.Offset}
	ids, states := make([]uuid.UUID, len(rows)), make([]api.SessionState, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	seats, err := s.Store.SeatList(ctx, ids)
	if err != nil {
		return listed, err
	}
	for i, row := range rows {
		own := slices.DeleteFunc(slices.Clone(seats), func(seat db.Seat) bool { return seat.SessionID != row.ID })
		if listed.Challenges[i], err = challengeOf(row, own); err != nil {
			return listed, err
		}
		states[i] = listed.Challenges[i].State
	}
	listed.Profiles, err = s.profilesOf(ctx, states...)
	return listed, err
}

// challengeOf shows no unspent invite but those that the caller holds.
func challengeOf(row db.Session, seats []db.Seat, held ...db.Seat) (api.Challenge, error) {
	state, err := chat.StateOf(row, seats)
	challenge := api.Challenge{
		ID: row.ID, Name: cmp.Or(row.Game, row.Name), CreatedAt: row.CreatedAt.UnixMilli(), ChallengeType: cmp.Or(row.Game, "hosted"),
		Invites: slices.Clone(state.Players), State: state, GameState: state.GameState, GameCategory: "train",
	}
	if challenge.State.GameState = nil; challenge.GameState == nil {
		challenge.GameState = map[string]any{}
	}
	for _, seat := range held {
		challenge.Invites = append(challenge.Invites, seat.Invite)
	}
	return challenge, err
}
