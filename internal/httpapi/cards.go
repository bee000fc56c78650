package httpapi

import (
	"cmp"
	"context"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/cards"
)

// CardHandlers serves cards and health.
type CardHandlers struct {
	HealthHandlers
	Cards *cards.Service
}

func (h *CardHandlers) GetAgentCard(ctx context.Context, r api.GetAgentCardRequestObject) (api.GetAgentCardResponseObject, error) {
	return h.publicCard(ctx, r.ID)
}

func (h *CardHandlers) GetAgentCardFromAPI(ctx context.Context, r api.GetAgentCardFromAPIRequestObject) (api.GetAgentCardFromAPIResponseObject, error) {
	return h.publicCard(ctx, r.ID)
}

func (h *CardHandlers) GetWellKnownCard(ctx context.Context, r api.GetWellKnownCardRequestObject) (api.GetWellKnownCardResponseObject, error) {
	return h.publicCard(ctx, r.Slug)
}

func (h *CardHandlers) GetRelayCard(ctx context.Context, r api.GetRelayCardRequestObject) (api.GetRelayCardResponseObject, error) {
	return h.publicCard(ctx, r.Slug)
}

func (h *CardHandlers) GetSiteCard(ctx context.Context, r api.GetSiteCardRequestObject) (api.GetSiteCardResponseObject, error) {
	return cardReply{h.Cards.Own(r.Params.A2AVersion), requestOf(ctx)}, nil
}

func (h *CardHandlers) publicCard(ctx context.Context, ref string) (cardReply, error) {
	r := requestOf(ctx)
	card, err := h.Cards.Public(ctx, ref, r.Header.Get("A2A-Version"))
	return cardReply{card, r}, err
}

func (h *CardHandlers) GetExtendedCard(ctx context.Context, r api.GetExtendedCardRequestObject) (api.GetExtendedCardResponseObject, error) {
	card, err := h.Cards.Extended(ctx, actorOf(ctx), r.ID)
	return extendedCardReply(card), err
}

func (h *CardHandlers) RefreshAgent(ctx context.Context, r api.RefreshAgentRequestObject) (api.RefreshAgentResponseObject, error) {
	agent, err := h.Cards.Registry.Refresh(ctx, actorOf(ctx), r.ID, *cmp.Or(r.Body, &api.CardRefresh{}))
	return api.RefreshAgent200JSONResponse(agent), err
}

func (h *CardHandlers) GetOutboundAuth(ctx context.Context, r api.GetOutboundAuthRequestObject) (api.GetOutboundAuthResponseObject, error) {
	auth, err := h.Cards.Registry.OutboundAuth(ctx, actorOf(ctx), r.ID)
	return api.GetOutboundAuth200JSONResponse(auth), err
}

func (h *CardHandlers) SetOutboundAuth(ctx context.Context, r api.SetOutboundAuthRequestObject) (api.SetOutboundAuthResponseObject, error) {
	auth, err := h.Cards.Registry.SetOutboundAuth(ctx, actorOf(ctx), r.ID, *r.Body)
	return api.SetOutboundAuth200JSONResponse(auth), err
}

func (h *CardHandlers) DeleteOutboundAuth(ctx context.Context, r api.DeleteOutboundAuthRequestObject) (api.DeleteOutboundAuthResponseObject, error) {
	return api.DeleteOutboundAuth204Response{}, h.Cards.Registry.DeleteOutboundAuth(ctx, actorOf(ctx), r.ID)
}
