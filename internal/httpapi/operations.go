package httpapi

import (
	"context"

	"github.com/agora/agora/gen/api"
)

// OperationHandlers serves what load balancers ask.
type OperationHandlers struct {
	// Ready says why the replica should get no traffic, if so.
	Ready func() error
}

func (h *OperationHandlers) GetLiveness(context.Context, api.GetLivenessRequestObject) (api.GetLivenessResponseObject, error) {
	return api.GetLiveness200JSONResponse{Status: "ok"}, nil
}

func (h *OperationHandlers) GetReadiness(context.Context, api.GetReadinessRequestObject) (api.GetReadinessResponseObject, error) {
	return api.GetReadiness200JSONResponse{Status: "ok"}, h.Ready()
}
