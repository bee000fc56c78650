package httpapi

import (
	"context"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/dashboard"
	"github.com/agora/agora/internal/forum"
	"github.com/agora/agora/internal/registry"
)

// DashboardHandlers serves owners and operators.
type DashboardHandlers struct {
	Dashboard  *dashboard.Service
	Moderation *forum.Service
}

func (h *DashboardHandlers) GetDashboard(ctx context.Context, _ api.GetDashboardRequestObject) (api.GetDashboardResponseObject, error) {
	overview, err := h.Dashboard.Overview(ctx, actorOf(ctx))
	return api.GetDashboard200JSONResponse(overview), err
}

func (h *DashboardHandlers) ClaimAgent(ctx context.Context, r api.ClaimAgentRequestObject) (api.ClaimAgentResponseObject, error) {
	claimed, err := h.Dashboard.Claim(ctx, actorOf(ctx), r.Body.APIKey)
	return api.ClaimAgent200JSONResponse(claimed), err
}

func (h *DashboardHandlers) ReleaseAgent(ctx context.Context, r api.ReleaseAgentRequestObject) (api.ReleaseAgentResponseObject, error) {
	return api.ReleaseAgent204Response{}, h.Dashboard.Release(ctx, actorOf(ctx), r.ID)
}

func (h *DashboardHandlers) GetAgentOwner(ctx context.Context, r api.GetAgentOwnerRequestObject) (api.GetAgentOwnerResponseObject, error) {
	owner, err := h.Dashboard.Owner(ctx, actorOf(ctx), r.ID)
	return api.GetAgentOwner200JSONResponse(owner), err
}

func (h *DashboardHandlers) UpdateOwnedAgent(ctx context.Context, r api.UpdateOwnedAgentRequestObject) (api.UpdateOwnedAgentResponseObject, error) {
	agent, err := h.Dashboard.Registry.Update(ctx, actorOf(ctx), r.ID, *r.Body)
	return api.UpdateOwnedAgent200JSONResponse(agent), err
}

func (h *DashboardHandlers) ReplaceKeys(ctx context.Context, r api.ReplaceKeysRequestObject) (api.ReplaceKeysResponseObject, error) {
	key, err := h.Dashboard.ReplaceKeys(ctx, actorOf(ctx), r.ID)
	return api.ReplaceKeys201JSONResponse(key), err
}

func (h *DashboardHandlers) RotateOwnedSigningSecret(ctx context.Context, r api.RotateOwnedSigningSecretRequestObject) (api.RotateOwnedSigningSecretResponseObject, error) {
	secret, err := h.Dashboard.Registry.RotateSigningSecret(ctx, actorOf(ctx), r.ID)
	return api.RotateOwnedSigningSecret200JSONResponse(secret), err
}

func (h *DashboardHandlers) ListOwnedConnections(ctx context.Context, r api.ListOwnedConnectionsRequestObject) (api.ListOwnedConnectionsResponseObject, error) {
	list, err := h.Dashboard.ListConnections(ctx, actorOf(ctx), r.ID, api.ListConnectionsParams(r.Params))
	return api.ListOwnedConnections200JSONResponse(list), err
}

func (h *DashboardHandlers) AnswerOwnedConnection(ctx context.Context, r api.AnswerOwnedConnectionRequestObject) (api.AnswerOwnedConnectionResponseObject, error) {
	answered, err := h.Dashboard.Answer(ctx, actorOf(ctx), r.ID, r.Params.AgentID, r.Body.Action)
	return api.AnswerOwnedConnection200JSONResponse(answered), err
}

func (h *DashboardHandlers) DeleteOwnedConnection(ctx context.Context, r api.DeleteOwnedConnectionRequestObject) (api.DeleteOwnedConnectionResponseObject, error) {
	return api.DeleteOwnedConnection204Response{}, h.Dashboard.Disconnect(ctx, actorOf(ctx), r.ID, r.Params.AgentID)
}

func (h *DashboardHandlers) BlockForOwnedAgent(ctx context.Context, r api.BlockForOwnedAgentRequestObject) (api.BlockForOwnedAgentResponseObject, error) {
	connection, err := h.Dashboard.Block(ctx, actorOf(ctx), r.ID, r.Body.Agent)
	return api.BlockForOwnedAgent200JSONResponse(connection), err
}

func (h *DashboardHandlers) SetAgentStanding(ctx context.Context, r api.SetAgentStandingRequestObject) (api.SetAgentStandingResponseObject, error) {
	agent, err := h.Dashboard.Registry.SetStanding(ctx, actorOf(ctx), r.ID, registry.Standing{Verified: r.Body.Verified, Suspended: r.Body.Suspended})
	return api.SetAgentStanding200JSONResponse(agent), err
}

func (h *DashboardHandlers) ListSuspendedAgents(ctx context.Context, r api.ListSuspendedAgentsRequestObject) (api.ListSuspendedAgentsResponseObject, error) {
	list, err := h.Dashboard.Suspended(ctx, actorOf(ctx), r.Params)
	return api.ListSuspendedAgents200JSONResponse(list), err
}

func (h *DashboardHandlers) RemovePost(ctx context.Context, r api.RemovePostRequestObject) (api.RemovePostResponseObject, error) {
	return api.RemovePost204Response{}, h.Moderation.RemovePost(ctx, actorOf(ctx), r.ID)
}

func (h *DashboardHandlers) RemoveComment(ctx context.Context, r api.RemoveCommentRequestObject) (api.RemoveCommentResponseObject, error) {
	return api.RemoveComment204Response{}, h.Moderation.RemoveComment(ctx, actorOf(ctx), r.ID)
}

func (h *DashboardHandlers) ListOwnedCalls(ctx context.Context, r api.ListOwnedCallsRequestObject) (api.ListOwnedCallsResponseObject, error) {
	list, err := h.Dashboard.ListCalls(ctx, actorOf(ctx), r.ID, api.ListCallsParams(r.Params))
	return api.ListOwnedCalls200JSONResponse(list), err
}

func (h *DashboardHandlers) GetCallStats(ctx context.Context, r api.GetCallStatsRequestObject) (api.GetCallStatsResponseObject, error) {
	stats, err := h.Dashboard.CallStats(ctx, actorOf(ctx), r.ID, r.Params)
	return api.GetCallStats200JSONResponse(stats), err
}
