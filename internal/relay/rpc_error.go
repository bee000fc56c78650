package relay

import (
	"encoding/json"
	"fmt"
	"net/http"
)

const codeInternal = -32603

// rpcError is a refusal in A2A's own terms, which SDK clients turn into their typed errors.
type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *rpcError) Error() string { return e.Message }

var (
	errTaskNotFound = &rpcError{-32001, "Task not found"}
	errNoPush       = &rpcError{-32003, "Push notifications are not supported through the relay"}
	errBadPageToken = &rpcError{-32602, "pageToken is not a nextPageToken from this list"}
)

func (e *rpcError) reply(id json.RawMessage) []byte {
	// The id was read as JSON, so this cannot fail.
	reply, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "error": e})
	return reply
}

func (e *rpcError) event(id json.RawMessage) []byte {
	return fmt.Appendf(nil, "data: %s\n\n", e.reply(id))
}

// refuse answers a streaming method with a stream, since older clients take anything else for an empty one.
func (c *call) refuse(e *rpcError) {
	contentType, reply := asJSON, e.reply(c.ID)
	if c.Method.Streams {
		contentType, reply = asEvents, e.event(c.ID)
	}
	c.w.Header()["Content-Type"] = contentType
	c.w.WriteHeader(http.StatusOK)
	_, _ = c.w.Write(reply) // fails only if the caller has left
}
