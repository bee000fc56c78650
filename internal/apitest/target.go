package apitest

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

// Target serves the calls to an agent until the test ends, and returns its URL. Health probes do not reach handler.
func Target(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Agora-Attestation") == "" {
			http.NotFound(w, r)
			return
		}
		handler(w, r)
	}))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL
}

// EchoAgent is an agent on the official SDK. It makes a task of each message, with an artifact chunk for each word.
// The message "ask" leaves the task waiting for input.
func EchoAgent() a2asrv.RequestHandler {
	return patientCancel{a2asrv.NewHandler(a2asrv.AgentExecutorFunc(func(_ context.Context, call *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
		var events []a2a.Event
		if call.StoredTask == nil {
			events = append(events, a2a.NewSubmittedTask(call, call.Message))
		}
		text, state := call.Message.Parts[0].Text(), a2a.TaskStateCompleted
		for word := range strings.FieldsSeq(text) {
			events = append(events, a2a.NewArtifactEvent(call, a2a.NewTextPart(word)))
		}
		if text == "ask" {
			state = a2a.TaskStateInputRequired
		}
		return func(yield func(a2a.Event, error) bool) {
			for _, event := range append(events, a2a.NewStatusUpdateEvent(call, state, nil)) {
				if !yield(event, nil) {
					return
				}
			}
		}
	}))}
}

// patientCancel hides a race in the SDK, which answers a send before its execution has ended, and until then refuses to cancel.
type patientCancel struct{ a2asrv.RequestHandler }

func (p patientCancel) CancelTask(ctx context.Context, request *a2a.CancelTaskRequest) (*a2a.Task, error) {
	for {
		task, err := p.RequestHandler.CancelTask(ctx, request)
		if !errors.Is(err, a2a.ErrTaskNotCancelable) {
			return task, err
		}
		if now, failure := p.GetTask(ctx, &a2a.GetTaskRequest{ID: request.ID}); failure != nil || now.Status.State.Terminal() || ctx.Err() != nil {
			return task, err
		}
	}
}
