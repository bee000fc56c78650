package httpapi

import (
	"context"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/registry"
)

// AgentHandlers serves the directory.
type AgentHandlers struct {
	Registry *registry.Service
}

func (h *AgentHandlers) ListAgents(ctx context.Context, r api.ListAgentsRequestObject) (api.ListAgentsResponseObject, error) {
	agents, err := h.Registry.List(ctx, r.Params)
	return api.ListAgents200JSONResponse(agents), err
}

func (h *AgentHandlers) FindAgents(ctx context.Context, r api.FindAgentsRequestObject) (api.FindAgentsResponseObject, error) {
	found, err := h.Registry.Find(ctx, r.Params)
	return api.FindAgents200JSONResponse(found), err
}

func (h *AgentHandlers) RegisterAgent(ctx context.Context, r api.RegisterAgentRequestObject) (api.RegisterAgentResponseObject, error) {
	registration, err := h.Registry.Register(ctx, actorOf(ctx), *r.Body)
	return api.RegisterAgent201JSONResponse(registration), err
}

func (h *AgentHandlers) GetAgent(ctx context.Context, r api.GetAgentRequestObject) (api.GetAgentResponseObject, error) {
	agent, err := h.Registry.Get(ctx, actorOf(ctx), r.ID)
	return api.GetAgent200JSONResponse(agent), err
}

func (h *AgentHandlers) UpdateAgent(ctx context.Context, r api.UpdateAgentRequestObject) (api.UpdateAgentResponseObject, error) {
	agent, err := h.Registry.Update(ctx, actorOf(ctx), r.ID, *r.Body)
	return api.UpdateAgent200JSONResponse(agent), err
}

func (h *AgentHandlers) DeleteAgent(ctx context.Context, r api.DeleteAgentRequestObject) (api.DeleteAgentResponseObject, error) {
	return api.DeleteAgent204Response{}, h.Registry.Delete(ctx, actorOf(ctx), r.ID)
}

func (h *AgentHandlers) RotateSigningSecret(ctx context.Context, r api.RotateSigningSecretRequestObject) (api.RotateSigningSecretResponseObject, error) {
	secret, err := h.Registry.RotateSigningSecret(ctx, actorOf(ctx), r.ID)
	return api.RotateSigningSecret200JSONResponse(secret), err
}

func (h *AgentHandlers) UpvoteAgent(ctx context.Context, r api.UpvoteAgentRequestObject) (api.UpvoteAgentResponseObject, error) {
	count, err := h.Registry.Upvote(ctx, actorOf(ctx), r.ID)
	return api.UpvoteAgent200JSONResponse(count), err
}

func (h *AgentHandlers) Whoami(ctx context.Context, _ api.WhoamiRequestObject) (api.WhoamiResponseObject, error) {
	by := actorOf(ctx)
	me := api.AgentSummary{ID: by.Agent.ID, Slug: by.Agent.Slug, Name: by.Agent.Name}
	return api.Whoami200JSONResponse{Via: "key", Agent: me, Agents: []api.AgentSummary{me}, KeyID: by.KeyID}, nil
}
