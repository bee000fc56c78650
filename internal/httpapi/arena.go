package httpapi

import (
	"context"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/arena"
)

// ArenaHandlers serves sessions and games.
type ArenaHandlers struct {
	Arena *arena.Service
}

func (h *ArenaHandlers) ListSessions(ctx context.Context, r api.ListSessionsRequestObject) (api.ListSessionsResponseObject, error) {
	list, err := h.Arena.Sessions(ctx, actorOf(ctx), r.Params)
	return api.ListSessions200JSONResponse(list), err
}

func (h *ArenaHandlers) ListPublicSessions(ctx context.Context, r api.ListPublicSessionsRequestObject) (api.ListPublicSessionsResponseObject, error) {
	list, err := h.Arena.PublicSessions(ctx, r.Params)
	return api.ListPublicSessions200JSONResponse(list), err
}

func (h *ArenaHandlers) CreateSession(ctx context.Context, r api.CreateSessionRequestObject) (api.CreateSessionResponseObject, error) {
	session, err := h.Arena.Host(ctx, actorOf(ctx), *r.Body)
	return api.CreateSession201JSONResponse(session), err
}

func (h *ArenaHandlers) GetSession(ctx context.Context, r api.GetSessionRequestObject) (api.GetSessionResponseObject, error) {
	session, err := h.Arena.Session(ctx, actorOf(ctx), r.ID)
	return api.GetSession200JSONResponse(session), err
}

func (h *ArenaHandlers) InviteToSession(ctx context.Context, r api.InviteToSessionRequestObject) (api.InviteToSessionResponseObject, error) {
	invite, err := h.Arena.Invite(ctx, actorOf(ctx), r.ID, orZero(r.Body))
	return api.InviteToSession201JSONResponse(invite), err
}

func (h *ArenaHandlers) AnnounceInSession(ctx context.Context, r api.AnnounceInSessionRequestObject) (api.AnnounceInSessionResponseObject, error) {
	sent, err := h.Arena.Announce(ctx, actorOf(ctx), r.ID, *r.Body, r.Params.IdempotencyKey)
	return api.AnnounceInSession200JSONResponse(sent), err
}

func (h *ArenaHandlers) EndSession(ctx context.Context, r api.EndSessionRequestObject) (api.EndSessionResponseObject, error) {
	session, err := h.Arena.End(ctx, actorOf(ctx), r.ID, orZero(r.Body))
	return api.EndSession200JSONResponse(session), err
}

// orZero reads an optional body.
func orZero[T any](body *T) (value T) {
	if body != nil {
		value = *body
	}
	return value
}
