package httpapi

import (
	"context"
	"net/http"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/inbox"
)

// net/http serves HEAD as GET, which here would lease tasks and drop them.
var errHeadTakesTasks = fault.New(fault.WrongMethod, "method_not_allowed", "This path takes GET")

// InboxHandlers serves the workers' side of the inbox.
type InboxHandlers struct {
	Inbox *inbox.Service
}

func (h *InboxHandlers) CheckInbox(ctx context.Context, r api.CheckInboxRequestObject) (api.CheckInboxResponseObject, error) {
	if requestOf(ctx).Method == http.MethodHead {
		return nil, errHeadTakesTasks
	}
	taken, err := h.Inbox.Check(ctx, actorOf(ctx), r.Params)
	return api.CheckInbox200JSONResponse(taken), err
}

func (h *InboxHandlers) AnswerTask(ctx context.Context, r api.AnswerTaskRequestObject) (api.AnswerTaskResponseObject, error) {
	answered, err := h.Inbox.Answer(ctx, actorOf(ctx), r.TaskID, *r.Body)
	return api.AnswerTask200JSONResponse(answered), err
}
