package health

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/gen/api"
)

const (
	probeTimeout  = 8 * time.Second
	maxProbeReply = 64 << 10
)

// Asking for a task that does not exist is the one call that every agent has and that starts no work.
var getTaskMethods = map[api.A2AVersion]string{api.A2AVersion10: "GetTask", api.A2AVersion03: "tasks/get"}

// The JSON-RPC codes for an invalid request, an unknown method and an unsupported version.
var notUnderstood = []int{-32600, -32601, -32009}

// endpoint is an agent's URL. Like the relay, it follows no redirect.
type endpoint struct {
	url       string
	transport http.RoundTripper
}

// answers reports whether an agent is behind the URL.
func (e endpoint) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	reply, err := e.send(ctx, http.MethodGet, "", "")
	if err != nil {
		return false
	}
	_ = reply.Body.Close()
	if reply.StatusCode/100 == 2 || reply.StatusCode == http.StatusMethodNotAllowed {
		return true
	}
	// A POST-only route and a host whose app is gone can both answer GET with 404. Only a POST tells them apart.
	status, rpc := e.getTask(ctx, api.A2AVersion03)
	gone := status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status == http.StatusGone
	return rpc != nil || status/100 == 2 || status/100 == 4 && !gone
}

// versions lists the versions of A2A that the agent understands, best first. It is nil if the answers leave doubt.
func (e endpoint) versions(ctx context.Context) (versions []string) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	for _, version := range []api.A2AVersion{api.A2AVersion10, api.A2AVersion03} {
		switch status, rpc := e.getTask(ctx, version); {
		case rpc == nil || status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusTooManyRequests:
			return nil
		case rpc.Error == nil || !slices.Contains(notUnderstood, rpc.Error.Code):
			versions = append(versions, string(version))
		}
	}
	return versions
}

type rpcReply struct {
	JSONRPC string `json:"jsonrpc"`
	Error   *struct {
		Code int `json:"code"`
	} `json:"error"`
}

// getTask returns the status, which is 0 if there was no answer, and the body if it is JSON-RPC.
func (e endpoint) getTask(ctx context.Context, version api.A2AVersion) (int, *rpcReply) {
	call := `{"jsonrpc":"2.0","id":"agora-health-check","method":"` + getTaskMethods[version] + `","params":{"id":"00000000-0000-4000-8000-000000000000"}}`
	reply, err := e.send(ctx, http.MethodPost, version, call)
	if err != nil {
		return 0, nil
	}
	defer func() { _ = reply.Body.Close() }()
	var rpc rpcReply
	if json.NewDecoder(io.LimitReader(reply.Body, maxProbeReply)).Decode(&rpc) != nil || rpc.JSONRPC == "" {
		return reply.StatusCode, nil
	}
	return reply.StatusCode, &rpc
}

func (e endpoint) send(ctx context.Context, method string, version api.A2AVersion, body string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, e.url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("A2A-Version", string(version))
	}
	return e.transport.RoundTrip(request)
}
