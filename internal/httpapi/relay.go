package httpapi

import (
	"context"
	"net/http"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/calls"
	"github.com/agora/agora/internal/relay"
)

// MountRelay serves the two paths of the relay.
func (rt *Router) MountRelay(service *relay.Service) {
	for pattern, target := range map[string]string{"POST /relay/{slug}": "slug", "POST /api/proxy/{agentId}": "agentId"} {
		rt.Mount(pattern, func(w http.ResponseWriter, r *http.Request, by actor.Actor) error {
			return service.Serve(w, r, by, r.PathValue(target))
		})
	}
}

// RelayHandlers serves the call log.
type RelayHandlers struct {
	Calls *calls.Log
}

func (h *RelayHandlers) ListCalls(ctx context.Context, r api.ListCallsRequestObject) (api.ListCallsResponseObject, error) {
	list, err := h.Calls.List(ctx, actorOf(ctx), r.Params)
	return api.ListCalls200JSONResponse(list), err
}
