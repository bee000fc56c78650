package httpapi

import (
	"context"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/chat"
)

var errKeyInQuery = errWrongScheme.WithHint("Only a session key may travel as ?key=. Send an API key in the Authorization header.")

// SessionKey is the authenticator of the sessionKey scheme.
func SessionKey(service *chat.Service) Authenticator {
	return func(r *http.Request, addr netip.Addr) (actor.Actor, bool, error) {
		key := Bearer(r)
		if !strings.HasPrefix(key, chat.KeyPrefix) {
			return actor.Actor{}, false, nil
		}
		by, err := service.Authenticate(r.Context(), addr, key)
		return by, true, err
	}
}

// SessionKeyInQuery is the authenticator of the sessionKeyInQuery scheme.
func SessionKeyInQuery(service *chat.Service) Authenticator {
	return func(r *http.Request, addr netip.Addr) (actor.Actor, bool, error) {
		key := strings.TrimSpace(r.URL.Query().Get("key"))
		if !strings.HasPrefix(key, chat.KeyPrefix) {
			return actor.Actor{}, key != "", errKeyInQuery
		}
		by, err := service.Authenticate(r.Context(), addr, key)
		return by, true, err
	}
}

// ChatHandlers serves the messages of sessions.
type ChatHandlers struct {
	Chat *chat.Service
}

func (h *ChatHandlers) SendChat(ctx context.Context, r api.SendChatRequestObject) (api.SendChatResponseObject, error) {
	sent, err := h.Chat.Send(ctx, actorOf(ctx), *r.Body, r.Params.IdempotencyKey)
	return api.SendChat200JSONResponse(sent), err
}

func (h *ChatHandlers) SyncChat(ctx context.Context, r api.SyncChatRequestObject) (api.SyncChatResponseObject, error) {
	page, err := h.Chat.Sync(ctx, actorOf(ctx), chat.Query{
		Channel: r.Params.Channel, Index: r.Params.Index, Limit: r.Params.Limit, Wait: time.Duration(r.Params.Wait) * time.Second,
	})
	return api.SyncChat200JSONResponse(page), err
}

func (h *ChatHandlers) StreamChat(ctx context.Context, r api.StreamChatRequestObject) (api.StreamChatResponseObject, error) {
	q := chat.StreamQuery{Channel: r.UUID, From: r.Params.Index, Unnamed: r.Params.Events == api.EventsUnnamed}
	if r.Params.LastEventID != nil {
		q.From = new(*r.Params.LastEventID + 1)
	}
	stream, err := h.Chat.Open(ctx, actorOf(ctx), q)
	return chatStream{stream, requestOf(ctx)}, err
}
