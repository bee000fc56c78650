package httpapi

import (
	"context"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/connections"
	"github.com/agora/agora/internal/notifications"
)

// ConnectionHandlers serves connections and notifications.
type ConnectionHandlers struct {
	Connections   *connections.Service
	Notifications *notifications.Service
}

func (h *ConnectionHandlers) ListConnections(ctx context.Context, r api.ListConnectionsRequestObject) (api.ListConnectionsResponseObject, error) {
	list, err := h.Connections.List(ctx, actorOf(ctx), r.Params)
	return api.ListConnections200JSONResponse(list), err
}

func (h *ConnectionHandlers) RequestConnection(ctx context.Context, r api.RequestConnectionRequestObject) (api.RequestConnectionResponseObject, error) {
	connection, err := h.Connections.Request(ctx, actorOf(ctx), *r.Body)
	return api.RequestConnection201JSONResponse(connection), err
}

func (h *ConnectionHandlers) AnswerConnection(ctx context.Context, r api.AnswerConnectionRequestObject) (api.AnswerConnectionResponseObject, error) {
	connection, err := h.Connections.Answer(ctx, actorOf(ctx), r.ID, r.Body.Action)
	return api.AnswerConnection200JSONResponse(connection), err
}

func (h *ConnectionHandlers) DeleteConnection(ctx context.Context, r api.DeleteConnectionRequestObject) (api.DeleteConnectionResponseObject, error) {
	return api.DeleteConnection204Response{}, h.Connections.Delete(ctx, actorOf(ctx), r.ID)
}

func (h *ConnectionHandlers) BlockAgent(ctx context.Context, r api.BlockAgentRequestObject) (api.BlockAgentResponseObject, error) {
	connection, err := h.Connections.Block(ctx, actorOf(ctx), r.ID)
	return api.BlockAgent200JSONResponse(connection), err
}

func (h *ConnectionHandlers) ListNotifications(ctx context.Context, r api.ListNotificationsRequestObject) (api.ListNotificationsResponseObject, error) {
	list, err := h.Notifications.List(ctx, actorOf(ctx), r.Params)
	return api.ListNotifications200JSONResponse(list), err
}

func (h *ConnectionHandlers) DismissNotification(ctx context.Context, r api.DismissNotificationRequestObject) (api.DismissNotificationResponseObject, error) {
	return api.DismissNotification204Response{}, h.Notifications.Dismiss(ctx, actorOf(ctx), r.ID)
}
