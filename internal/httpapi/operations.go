package httpapi

import (
	"context"

	"github.com/agora/agora/gen/api"
)

// OperationHandlers serves what load balancers ask.
type OperationHandlers struct{}

func (h *OperationHandlers) GetLiveness(context.Context, api.GetLivenessRequestObject) (api.GetLivenessResponseObject, error) {
	return api.GetLiveness200JSONResponse{Status: "ok"}, nil
}
