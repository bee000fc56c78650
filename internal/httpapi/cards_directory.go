package httpapi

import (
	"bytes"
	"io"
	"net/http"

	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/body"
	"github.com/agora/agora/internal/contract"
	"github.com/agora/agora/internal/inbox"
	"github.com/agora/agora/internal/relay/wire"
)

// MountDirectory serves Agora's own A2A endpoint, in the version that a call's method belongs to.
func (rt *Router) MountDirectory(directory a2asrv.RequestHandler) {
	current, legacy := a2asrv.NewJSONRPCHandler(directory), a2av0.NewJSONRPCHandler(directory)
	rt.Mount("POST /a2a", func(w http.ResponseWriter, r *http.Request, _ actor.Actor) error {
		raw, err := body.Bytes(r, contract.MaxJSONBody)
		if err != nil {
			return err
		}
		raw = bytes.TrimPrefix(raw, wire.ByteOrderMark)
		call, err := wire.ReadRequest(raw)
		if err != nil {
			return err
		}
		handler := current
		if call.Method.Legacy() {
			handler, w = legacy, legacyReplies{w}
		}
		r.Body = io.NopCloser(bytes.NewReader(raw))
		w.Header().Set("Content-Type", "application/json") // the SDK sets none, but for a stream
		handler.ServeHTTP(w, r)
		return nil
	})
}

// legacyReplies keeps errors readable to 0.3 clients.
type legacyReplies struct{ http.ResponseWriter }

func (w legacyReplies) Write(p []byte) (int, error) {
	_, err := w.ResponseWriter.Write(inbox.WithoutErrorData(p))
	return len(p), err
}

func (w legacyReplies) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() } // fails only if the caller has left
