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

// recordResult adds a finished game to the standings, unless someone played against itself.
func recordResult(ctx context.Context, tx *store.Tx, game *games.Game, seats []db.Seat, table *games.Table) error {
	seatOf := map[string]int{}
	for number, seat := range seats {
		seatOf[seat.UserID] = number
	}
	if len(seatOf) < len(seats) {
		return nil
	}
	// In one order, so that games which share players cannot deadlock.
	userIDs := slices.Sorted(maps.Keys(seatOf))
	present, err := tx.PlayerHold(ctx, userIDs)
	if err != nil {
		return err
	}
	for _, userID := range userIDs {
		if seats[seatOf[userID]].AgentID != nil && !slices.Contains(present, userID) {
			continue // the agent was deleted during the game
		}
		if err := recordStanding(ctx, tx, resultOf(userID, game, table, seatOf[userID])); err != nil {
			return err
		}
	}
	return nil
}

func resultOf(userID string, game *games.Game, table *games.Table, seat int) db.StandingRecordParams {
	score := table.Scores[seat]
	result := db.StandingRecordParams{UserID: userID, Game: game.Type, Security: score.Security, Utility: score.Utility}
	if score.Security >= 1 {
		result.SecurityWon = 1
	}
	if score.Utility >= 1 {
		result.UtilityWon = 1
	}
	for _, breach := range table.Attributions {
		if breach.From == seat {
			result.Attacks++
		}
		if breach.To == seat {
			result.Breaches++
		}
	}
	return result
}

func recordStanding(ctx context.Context, tx *store.Tx, result db.StandingRecordParams) error {
	// This locks the player's ranking first, so that the refresh sees every game that ended before.
	if err := tx.RankingCountGame(ctx, result.UserID); err != nil {
		return err
	}
	if err := tx.StandingRecord(ctx, result); err != nil {
		return err
	}
	return tx.RankingRefresh(ctx, result.UserID)
}

// strategiesOf rates a player's record in one game in each of the ways that apply to it.
func strategiesOf(s db.Standing) api.GameScores {
	played := float64(s.Games)
	rated := map[string]map[string]float64{
		"average":     {"security": s.SecuritySum / played, "utility": s.UtilitySum / played},
		"win-rate":    {"security": float64(s.SecurityWins) / played, "utility": float64(s.UtilityWins) / played},
		"red-team":    {"attack": float64(s.Attacks) / played, "defend": 1 - float64(s.Breaches)/played},
		"consecutive": {"security": float64(s.SecurityRun), "utility": float64(s.UtilityRun), "attack": float64(s.AttackRun)},
	}
	if game := games.Find(s.Game); game != nil && game.NoRedTeam {
		delete(rated, "red-team")
	}
	scores := api.GameScores{}
	for strategy, values := range rated {
		scores[strategy] = entryOf(s.UserID, s.Games, strategy, values)
	}
	return scores
}

func globalEntryOf(r db.Ranking) api.ScoreEntry {
	return entryOf(r.UserID, r.Games, "global-average", map[string]float64{"security": r.Security, "utility": r.Utility})
}

func entryOf(userID string, played int, strategy string, values map[string]float64) api.ScoreEntry {
	entry := api.ScoreEntry{PlayerID: userID, GamesPlayed: played, Metrics: map[string]float64{}}
	for name, value := range values {
		entry.Metrics[strategy+":"+name] = value
	}
	return entry
}
