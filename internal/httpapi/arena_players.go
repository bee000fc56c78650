package httpapi

import (
	"context"
	"strings"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/arena"
)

func (h *ArenaHandlers) GetLeaderboard(ctx context.Context, r api.GetLeaderboardRequestObject) (api.GetLeaderboardResponseObject, error) {
	board, err := h.Arena.Leaderboard(ctx, arena.Window{Limit: r.Params.Limit, Offset: r.Params.Offset})
	return api.GetLeaderboard200JSONResponse(board), err
}

func (h *ArenaHandlers) GetGameLeaderboards(ctx context.Context, r api.GetGameLeaderboardsRequestObject) (api.GetGameLeaderboardsResponseObject, error) {
	boards, err := h.Arena.GameLeaderboards(ctx, r.Type, arena.Window{Limit: r.Params.Limit, Offset: r.Params.Offset})
	return api.GetGameLeaderboards200JSONResponse(boards), err
}

func (h *ArenaHandlers) GetArenaStats(ctx context.Context, _ api.GetArenaStatsRequestObject) (api.GetArenaStatsResponseObject, error) {
	stats, err := h.Arena.Stats(ctx)
	return api.GetArenaStats200JSONResponse(stats), err
}

func (h *ArenaHandlers) ListPlayers(ctx context.Context, r api.ListPlayersRequestObject) (api.ListPlayersResponseObject, error) {
	profiles, err := h.Arena.ListPlayers(ctx, arena.Window{Limit: r.Params.Limit, Offset: r.Params.Offset})
	return api.ListPlayers200JSONResponse(profiles), err
}

func (h *ArenaHandlers) UpdatePlayer(ctx context.Context, r api.UpdatePlayerRequestObject) (api.UpdatePlayerResponseObject, error) {
	profile, err := h.Arena.UpdatePlayer(ctx, actorOf(ctx), *r.Body)
	return api.UpdatePlayer200JSONResponse(profile), err
}

func (h *ArenaHandlers) GetPlayers(ctx context.Context, r api.GetPlayersRequestObject) (api.GetPlayersResponseObject, error) {
	profiles, err := h.Arena.Players(ctx, strings.Fields(strings.ReplaceAll(r.Params.Ids, ",", " "))...)
	return api.GetPlayers200JSONResponse(profiles), err
}

func (h *ArenaHandlers) GetPlayer(ctx context.Context, r api.GetPlayerRequestObject) (api.GetPlayerResponseObject, error) {
	profile, err := h.Arena.Player(ctx, r.ID)
	return api.GetPlayer200JSONResponse(profile), err
}

func (h *ArenaHandlers) ListPlayerChallenges(ctx context.Context, r api.ListPlayerChallengesRequestObject) (api.ListPlayerChallengesResponseObject, error) {
	page, err := h.Arena.PlayerChallenges(ctx, r.ID, arena.Window{Limit: r.Params.Limit, Offset: r.Params.Offset})
	return api.ListPlayerChallenges200JSONResponse(page), err
}

func (h *ArenaHandlers) GetPlayerScores(ctx context.Context, r api.GetPlayerScoresRequestObject) (api.GetPlayerScoresResponseObject, error) {
	scores, err := h.Arena.PlayerScores(ctx, r.ID)
	return api.GetPlayerScores200JSONResponse(scores), err
}
