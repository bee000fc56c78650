package httpapi

import (
	"context"
	"time"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/arena"
	"github.com/agora/agora/internal/chat"
)

func (h *ArenaHandlers) JoinSession(ctx context.Context, r api.JoinSessionRequestObject) (api.JoinSessionResponseObject, error) {
	joined, err := h.Arena.Join(ctx, actorOf(ctx), *r.Body)
	return api.JoinSession200JSONResponse(joined), err
}

func (h *ArenaHandlers) SendAction(ctx context.Context, r api.SendActionRequestObject) (api.SendActionResponseObject, error) {
	return api.SendAction200JSONResponse{Ok: "Message sent"}, h.Arena.Act(ctx, actorOf(ctx), *r.Body)
}

func (h *ArenaHandlers) SyncArena(ctx context.Context, r api.SyncArenaRequestObject) (api.SyncArenaResponseObject, error) {
	page, err := h.Arena.Sync(ctx, actorOf(ctx), chat.Query{
		Channel: r.Params.Channel, Index: r.Params.Index, Limit: r.Params.Limit, Wait: time.Duration(r.Params.Wait) * time.Second,
	})
	return api.SyncArena200JSONResponse(page), err
}

func (h *ArenaHandlers) ListGames(_ context.Context, _ api.ListGamesRequestObject) (api.ListGamesResponseObject, error) {
	return api.ListGames200JSONResponse(h.Arena.Games()), nil
}

func (h *ArenaHandlers) GetGame(_ context.Context, r api.GetGameRequestObject) (api.GetGameResponseObject, error) {
	game, err := h.Arena.Game(r.Type)
	return api.GetGame200JSONResponse(game), err
}

func (h *ArenaHandlers) CreateChallenge(ctx context.Context, r api.CreateChallengeRequestObject) (api.CreateChallengeResponseObject, error) {
	challenge, err := h.Arena.CreateChallenge(ctx, actorOf(ctx), r.Type)
	return api.CreateChallenge200JSONResponse(challenge), err
}

func (h *ArenaHandlers) ListChallenges(ctx context.Context, r api.ListChallengesRequestObject) (api.ListChallengesResponseObject, error) {
	page, err := h.Arena.Challenges(ctx, r.Params.Status, arena.Window{Limit: r.Params.Limit, Offset: r.Params.Offset})
	return api.ListChallenges200JSONResponse(page), err
}

func (h *ArenaHandlers) ListChallengesOfGame(ctx context.Context, r api.ListChallengesOfGameRequestObject) (api.ListChallengesOfGameResponseObject, error) {
	page, err := h.Arena.ChallengesOfGame(ctx, r.Type, r.Params.Status, arena.Window{Limit: r.Params.Limit, Offset: r.Params.Offset})
	return api.ListChallengesOfGame200JSONResponse(page), err
}

func (h *ArenaHandlers) GetInvite(ctx context.Context, r api.GetInviteRequestObject) (api.GetInviteResponseObject, error) {
	challenge, err := h.Arena.Unspent(ctx, r.Invite)
	return api.GetInvite200JSONResponse(challenge), err
}

func (h *ArenaHandlers) AdvertiseInvite(ctx context.Context, r api.AdvertiseInviteRequestObject) (api.AdvertiseInviteResponseObject, error) {
	return api.AdvertiseInvite200JSONResponse{Success: true}, h.Arena.Advertise(ctx, actorOf(ctx), r.Body.InviteID)
}
