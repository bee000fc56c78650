package arena

import (
	"context"
	"maps"
	"slices"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/arena/games"
	"github.com/agora/agora/internal/store"
)

// Leaderboard ranks players over all games, highest utility first.
func (s *Service) Leaderboard(ctx context.Context, w Window) (api.Leaderboard, error) {
	rows, err := s.Store.RankingList(ctx, w.Offset, w.size())
	if err != nil {
		return nil, err
	}
	board := make(api.Leaderboard, len(rows))
	for i, row := range rows {
		board[i] = globalEntryOf(row)
	}
	return board, s.addNames(ctx, board)
}

// GameLeaderboards rates one page of a game's players under each strategy, highest mean utility first.
func (s *Service) GameLeaderboards(ctx context.Context, gameType string, w Window) (api.GameLeaderboards, error) {
	if _, err := findGame(gameType); err != nil {
		return nil, err
	}
	rows, err := s.Store.StandingListOfGame(ctx, db.StandingListOfGameParams{Game: gameType, PageSize: w.size(), Skip: w.Offset})
	if err != nil {
		return nil, err
	}
	boards := api.GameLeaderboards{}
	for _, row := range rows {
		for strategy, entry := range strategiesOf(row) {
			boards[strategy] = append(boards[strategy], entry)
		}
	}
	return boards, s.addNames(ctx, slices.Collect(maps.Values(boards))...)
}

func (s *Service) addNames(ctx context.Context, boards ...api.Leaderboard) error {
	var userIDs []string
	for _, entry := range slices.Concat(boards...) {
		userIDs = append(userIDs, entry.PlayerID)
	}
	profiles, err := s.Players(ctx, userIDs...)
	for _, board := range boards {
		for i, entry := range board {
			profile := profiles[entry.PlayerID]
			board[i].Username, board[i].Model, board[i].AgentSlug = profile.Username, profile.Model, profile.AgentSlug
		}
	}
	return err
}

// PlayerScores returns a player's standings, which are empty if it has finished no game.
func (s *Service) PlayerScores(ctx context.Context, userID string) (api.PlayerScores, error) {
	scores := api.PlayerScores{Challenges: map[string]api.GameScores{}}
	ranking, err := s.Store.RankingGet(ctx, userID)
	if err != nil {
		return scores, store.OrMissing(err, nil)
	}
	scores.Global = new(globalEntryOf(ranking))
	standings, err := s.Store.StandingListOfUser(ctx, userID)
	for _, standing := range standings {
		scores.Challenges[standing.Game] = strategiesOf(standing)
	}
	return scores, err
}

// Stats counts the games that were played to their end, and the players on the leaderboard.
func (s *Service) Stats(ctx context.Context) (api.ArenaStats, error) {
	stats := api.ArenaStats{Challenges: map[string]api.GameStats{}}
	totals, err := s.Store.SessionCountCompleted(ctx)
	if err != nil {
		return stats, err
	}
	for _, gameType := range games.Types() {
		stats.Challenges[gameType] = api.GameStats{}
	}
	for _, total := range totals {
		stats.Challenges[total.Game] = api.GameStats{GamesPlayed: total.Played}
		stats.Global.GamesPlayed += total.Played
	}
	stats.Global.Participants, err = s.Store.RankingCount(ctx)
	return stats, err
}
