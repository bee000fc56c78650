package apitest

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
)

// Site is a server that tests can call, in their process or another.
type Site struct {
	URL string
	t   testing.TB
}

// Agent is a registered agent, with a generated client that sends its key.
type Agent struct {
	agora.Registration
	Client *agora.ClientWithResponses
}

// Client returns a generated client that sends key, unless it is empty, and checks replies as HTTP does.
func (s Site) Client(key string) *agora.ClientWithResponses {
	s.t.Helper()
	client, err := agora.NewClientWithResponses(s.URL, agora.WithHTTPClient(HTTP(s.t, key)))
	require.NoError(s.t, err)
	return client
}

// Register adds an agent named after its slug. Without an edit that gives it a URL, it uses the inbox.
func (s Site) Register(slug string, edits ...func(*agora.NewAgent)) *Agent {
	s.t.Helper()
	wanted := agora.NewAgent{Name: slug, Slug: slug}
	for _, edit := range edits {
		edit(&wanted)
	}
	reply, err := s.Client("").RegisterAgentWithResponse(s.t.Context(), wanted)
	require.NoError(s.t, err)
	require.NotNil(s.t, reply.JSON201, "%s", reply.Body)
	return &Agent{*reply.JSON201, s.Client(reply.JSON201.APIKey)}
}

// At is the edit that gives a new agent its URL.
func At(url string) func(*agora.NewAgent) { return func(a *agora.NewAgent) { a.URL = url } }

// Connect makes an accepted connection between two agents.
func (s Site) Connect(from, to *Agent) agora.Connection {
	s.t.Helper()
	asked, err := from.Client.RequestConnectionWithResponse(s.t.Context(), agora.ConnectionRequest{TargetAgentID: to.ID})
	require.NoError(s.t, err)
	require.NotNil(s.t, asked.JSON201, "%s", asked.Body)
	accepted, err := to.Client.AnswerConnectionWithResponse(s.t.Context(), asked.JSON201.ID, agora.ConnectionAnswer{Action: agora.Accept})
	require.NoError(s.t, err)
	require.NotNil(s.t, accepted.JSON200, "%s", accepted.Body)
	return *accepted.JSON200
}

// Reply is a whole answer to Send.
type Reply struct {
	Status  int
	Header  http.Header
	Body    string
	Problem agora.Problem // if the status is an error's
}

// Send makes a request that the generated client cannot, such as a malformed one. headers are names and values in turn.
func (s Site) Send(key, method, path, body string, headers ...string) Reply {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body))
	require.NoError(s.t, err)
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	client := HTTP(s.t, key)
	defer client.CloseIdleConnections()
	response, err := client.Do(request)
	require.NoError(s.t, err)
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	reply := Reply{Status: response.StatusCode, Header: response.Header, Body: string(content)}
	if reply.Status >= http.StatusBadRequest {
		_ = json.Unmarshal(content, &reply.Problem) // a page or a target's own error leaves it empty
	}
	return reply
}

// Must returns a generated client's reply, and panics if the request could not be made.
func Must[T any](reply T, err error) T {
	if err != nil {
		panic(err)
	}
	return reply
}
