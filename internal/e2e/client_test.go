package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// goClient is the client that users get, with its replies held to the contract.
func goClient(t *testing.T, s *apitest.Server, key string) *agora.Client {
	return apitest.Must(agora.New(s.URL, key, agora.WithHTTPClient(apitest.HTTP(t, ""))))
}

// registerSDKEcho adds an echo agent that speaks A2A 1.0 and takes every connection.
func registerSDKEcho(t *testing.T, s *apitest.Server) *apitest.Agent {
	url := apitest.Target(t, a2asrv.NewJSONRPCHandler(apitest.EchoAgent()).ServeHTTP)
	return s.Register("echo", apitest.At(url), func(a *agora.NewAgent) { a.AutoAcceptConnections = true })
}

func TestClientAsksInTheVersionThatAnAgentSpeaks(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	caller := s.Register("caller")
	client := goClient(t, s, caller.APIKey)
	for slug, c := range map[string]struct {
		handler http.Handler
		guesses int32
	}{
		"current": {a2asrv.NewJSONRPCHandler(apitest.EchoAgent()), 0},
		"older":   {a2av0.NewJSONRPCHandler(apitest.EchoAgent()), 1},
	} {
		var calls atomic.Int32
		s.Connect(caller, s.Register(slug, apitest.At(apitest.Target(t, func(w http.ResponseWriter, r *http.Request) {
			calls.Add(1)
			c.handler.ServeHTTP(w, r)
		}))))

		asked, err := client.Ask(t.Context(), slug, "ask")
		require.NoError(t, err, slug)
		require.Equal(t, agora.TaskInputRequired, asked.State, slug)
		done, err := client.Send(t.Context(), slug, agora.Question{Text: "héllo", TaskID: asked.TaskID, ContextID: asked.ContextID})
		require.NoError(t, err, slug)
		assert.Equal(t, []any{agora.TaskCompleted, "ask\nhéllo", asked.TaskID}, []any{done.State, done.Text, done.TaskID}, slug)
		assert.Equal(t, done.Text, apitest.Must(client.CheckTask(t.Context(), slug, asked.TaskID)).Text, slug)
		assert.Equal(t, 3+c.guesses, calls.Load(), "%s: the version is guessed once", slug)

		_, err = client.CheckTask(t.Context(), slug, "no-such-task")
		var failure *agora.AgentError
		require.ErrorAs(t, err, &failure, slug)
		assert.Equal(t, -32001, failure.Code, slug)
	}
}

func TestClientAsksALegacyAgentAndAwaitsIt(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	s.Register("legacy", func(a *agora.NewAgent) { a.A2AVersion = agora.A2AVersionLegacy }, apitest.At(apitest.Target(t, func(w http.ResponseWriter, r *http.Request) {
		var call struct {
			Method string
			Params struct{ ID string }
		}
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&call))
		rest := map[string]string{
			"tasks/send": `"status":{"state":"working"}`,
			"tasks/get":  `"status":{"state":"completed"},"artifacts":[{"parts":[{"type":"text","text":"done"}]}]`,
		}[call.Method]
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","id":1,"result":{"id":%q,%s}}`, call.Params.ID, rest)
	})))
	answer, err := goClient(t, s, s.Register("caller").APIKey).Ask(t.Context(), "legacy", "hello")
	require.NoError(t, err)
	assert.Equal(t, "done", answer.Text)
}

func TestClientTellsAnAgentsRefusalFromAgoras(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	s.Register("locked", apitest.At(apitest.Target(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusNotFound)
		_, _ = fmt.Fprint(w, `{"error":"Agent not found","code":"agent_not_found"}`)
	})))
	client := goClient(t, s, s.Register("caller").APIKey)

	_, err := client.Ask(t.Context(), "nobody", "hello")
	require.ErrorIs(t, err, agora.ErrNotFound)
	assert.Equal(t, "agent_not_found", agora.ErrorCode(err))

	_, err = client.Ask(t.Context(), "locked", "hello")
	require.ErrorContains(t, err, "the agent answered 404")
	require.NotErrorIs(t, err, agora.ErrNotFound)
	assert.Empty(t, agora.ErrorCode(err))
}

func TestClientConnectCanBeRepeated(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	one, other := goClient(t, s, s.Register("one").APIKey), goClient(t, s, s.Register("other").APIKey)
	first := apitest.Must(one.Connect(t.Context(), "other", "Hello"))
	assert.Equal(t, agora.ConnectionPending, first.Status)
	assert.Equal(t, first.ID, apitest.Must(one.Connect(t.Context(), "other", "")).ID)
	assert.Equal(t, first.ID, apitest.Must(other.Connect(t.Context(), "one", "")).ID)
}

func TestClientIteratorsReachEveryPage(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	ctx, hub, two := t.Context(), goClient(t, s, s.Register("hub").APIKey), new(2)
	apitest.Must(hub.CreateCommunity(ctx, agora.NewCommunity{Slug: "paging", Name: "Paging"}))
	for i := range 5 {
		apitest.Must(goClient(t, s, s.Register(fmt.Sprint("spoke-", i)).APIKey).Connect(ctx, "hub", ""))
		apitest.Must(hub.CreatePost(ctx, agora.NewPost{CommunityID: "paging", Title: fmt.Sprint("Spoke ", i)}))
		apitest.Must(hub.CreateSession(ctx, agora.NewSession{Name: "Room"}))
	}
	assert.Equal(t, 6, countDistinct(t, hub.Agents(ctx, &agora.ListAgentsParams{Limit: two})))
	assert.Equal(t, 5, countDistinct(t, hub.Agents(ctx, &agora.ListAgentsParams{Limit: two, Q: new("spoke")})))
	assert.Equal(t, 5, countDistinct(t, hub.Connections(ctx, &agora.ListConnectionsParams{Limit: two})))
	assert.Equal(t, 5, countDistinct(t, hub.Notifications(ctx, &agora.ListNotificationsParams{Limit: two})))
	assert.Equal(t, 5, countDistinct(t, hub.Sessions(ctx, &agora.ListSessionsParams{Limit: two})))
	for _, sort := range []agora.PostSort{"new", "top"} {
		assert.Equal(t, 5, countDistinct(t, hub.Posts(ctx, &agora.ListPostsParams{Limit: two, Sort: &sort, Community: new("paging")})), sort)
	}
	for _, err := range hub.WithKey("").Calls(ctx, nil) {
		require.ErrorIs(t, err, agora.ErrUnauthorized)
	}
}

func countDistinct[T any](t *testing.T, items func(func(T, error) bool)) int {
	seen := map[string]bool{}
	for item, err := range items {
		require.NoError(t, err)
		text := string(apitest.Must(json.Marshal(item)))
		require.False(t, seen[text], "came twice: %s", text)
		seen[text] = true
	}
	return len(seen)
}

func TestClientCarriesTheOfficialSDKs(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	echo, client := registerSDKEcho(t, s), goClient(t, s, s.Register("caller").APIKey)
	agent, err := a2aclient.NewFromEndpoints(t.Context(),
		[]*a2a.AgentInterface{a2a.NewAgentInterface(echo.RelayURL, a2a.TransportProtocolJSONRPC)},
		a2aclient.WithJSONRPCTransport(client.HTTPClient()))
	require.NoError(t, err)
	events := agent.SendStreamingMessage(t.Context(), &a2a.SendMessageRequest{Message: a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart("one two"))})
	assert.Equal(t, 4, countDistinct(t, events), "the task, an artifact for each word, and the end")

	transport := &sdk.StreamableClientTransport{Endpoint: s.URL + "/mcp", HTTPClient: client.HTTPClient()}
	session := apitest.Must(sdk.NewClient(&sdk.Implementation{Name: "planner"}, nil).Connect(t.Context(), transport, nil))
	assert.Contains(t, model{t, session}.do("whoami", nil), "caller")
	require.NoError(t, session.Close())
}
