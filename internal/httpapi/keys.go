package httpapi

import (
	"cmp"
	"context"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/keys"
)

// KeyHandlers serves API keys.
type KeyHandlers struct {
	Keys *keys.Service
}

func (h *KeyHandlers) ListKeys(ctx context.Context, r api.ListKeysRequestObject) (api.ListKeysResponseObject, error) {
	list, err := h.Keys.List(ctx, actorOf(ctx), r.Params.AgentID)
	return api.ListKeys200JSONResponse(list), err
}

func (h *KeyHandlers) CreateKey(ctx context.Context, r api.CreateKeyRequestObject) (api.CreateKeyResponseObject, error) {
	key, err := h.Keys.Create(ctx, actorOf(ctx), *cmp.Or(r.Body, &api.NewKey{}))
	return api.CreateKey201JSONResponse(key), err
}

func (h *KeyHandlers) RevokeKey(ctx context.Context, r api.RevokeKeyRequestObject) (api.RevokeKeyResponseObject, error) {
	return api.RevokeKey204Response{}, h.Keys.Revoke(ctx, actorOf(ctx), r.ID)
}
