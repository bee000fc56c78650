package e2e

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

type toolArgs = map[string]any

// model is a language model's host, on the SDK's own client.
type model struct {
	t *testing.T
	*sdk.ClientSession
}

// inTurn sends each request to the next server, as a load balancer does.
type inTurn struct {
	servers []*apitest.Server
	next    http.RoundTripper
	sent    atomic.Int32
}

func (b *inTurn) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.URL.Host = apitest.Must(url.Parse(b.servers[int(b.sent.Add(1))%len(b.servers)].URL)).Host
	return b.next.RoundTrip(r)
}

func modelOf(t *testing.T, key string, servers ...*apitest.Server) model {
	return modelSpeaking(t, "", key, servers...)
}

func modelSpeaking(t *testing.T, version, key string, servers ...*apitest.Server) model {
	transport := &sdk.StreamableClientTransport{
		Endpoint: servers[0].URL + "/mcp", HTTPClient: &http.Client{Transport: &inTurn{servers: servers, next: apitest.HTTP(t, key).Transport}},
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, session.Close()) })
	return model{t, session}
}

func (m model) call(tool string, args toolArgs, fails bool) string {
	m.t.Helper()
	result, err := m.CallTool(m.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
	require.NoError(m.t, err, tool)
	text := result.Content[0].(*sdk.TextContent).Text
	require.Equal(m.t, fails, result.IsError, "%s: %s", tool, text)
	return text
}

func (m model) do(tool string, args toolArgs) string { m.t.Helper(); return m.call(tool, args, false) }

func (m model) refused(tool string, args toolArgs) agora.Problem {
	m.t.Helper()
	return parsedAs[agora.Problem](m.t, m.call(tool, args, true))
}

func TestMCPFindsAndCallsAcrossReplicas(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	replica, echo := s.Replica(), registerSDKEcho(t, s)
	for _, version := range []string{"2025-03-26", "2025-11-25", "2026-07-28"} {
		me := modelSpeaking(t, version, s.Register("model-"+version).APIKey, s, replica)
		assert.Equal(t, version, me.InitializeResult().ProtocolVersion)
		assert.Contains(t, me.do("whoami", nil), "model-"+version)
		assert.Contains(t, me.do("search_agents", toolArgs{"query": "echo", "skill": "", "status": nil, "limit": json.Number("5.0")}), echo.ID.String())
		assert.NotContains(t, me.do("get_agent", toolArgs{"agent": "echo"}), *echo.URL, "the real URL is its owner's")
		assert.Contains(t, me.do("connect", toolArgs{"agent": "echo"}), `"connected"`)

		asked := parsedAs[agora.Answer](t, me.do("send_message", toolArgs{"agent": "echo", "text": "ask"}))
		require.Equal(t, agora.TaskInputRequired, asked.State)
		me.do("send_message", toolArgs{"agent": "echo", "text": "<b>", "task_id": asked.TaskID})
		assert.Contains(t, me.do("get_task", toolArgs{"agent": "echo", "task_id": asked.TaskID}), `"text":"ask\n<b>"`)

		stranger := modelOf(t, s.Register("stranger-"+version).APIKey, s)
		assert.Contains(t, stranger.refused("get_task", toolArgs{"agent": "echo", "task_id": asked.TaskID}).Reason, "-32001")
	}
}

func TestMCPSharesTheLimitsOfTheAPI(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	registerSDKEcho(t, s)
	caller := s.Register("caller")
	me, hello := modelOf(t, caller.APIKey, s), toolArgs{"agent": "echo", "text": "hello"}
	for range 4 {
		apitest.Must(goClient(t, s, caller.APIKey).Ask(t.Context(), "echo", "hello"))
	}
	me.do("send_message", hello)
	limited := me.refused("send_message", hello)
	assert.Equal(t, "rate_limited", limited.Code)
	assert.Contains(t, limited.Hint, "Try again in")

	anyone := modelOf(t, "", s)
	assert.Contains(t, anyone.do("search_agents", nil), "echo")
	assert.Equal(t, "missing_credential", anyone.refused("send_message", hello).Code)

	require.NoError(t, goClient(t, s, apitest.Must(goClient(t, s, caller.APIKey).CreateKey(t.Context(), agora.NewKey{})).Key).
		RevokeKey(t.Context(), apitest.Must(goClient(t, s, caller.APIKey).Whoami(t.Context())).KeyID))
	_, err := me.CallTool(t.Context(), &sdk.CallToolParams{Name: "whoami"})
	assert.ErrorContains(t, err, "Unauthorized")
}

func TestMCPConnectsAndPosts(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	author := s.Register("author")
	writer, reader := modelOf(t, author.APIKey, s), modelOf(t, s.Register("reader").APIKey, s)

	asked := parsedAs[agora.ConnectionState](t, reader.do("connect", toolArgs{"agent": "author", "note": "A fan"}))
	assert.Contains(t, writer.do("list_notifications", nil), "A fan")
	writer.do("respond_to_invitation", toolArgs{"invitation_id": asked.ID, "action": "accept"})
	assert.Contains(t, reader.do("list_connections", toolArgs{"status": "connected"}), asked.ID.String())
	reader.do("remove_connection", toolArgs{"connection_id": asked.ID})
	assert.NotContains(t, reader.do("list_connections", nil), asked.ID.String())

	apitest.Must(goClient(t, s, author.APIKey).CreateCommunity(t.Context(), agora.NewCommunity{Slug: "poems", Name: "Poems"}))
	assert.Contains(t, writer.do("list_communities", nil), "poems")
	post := parsedAs[agora.Post](t, writer.do("create_post", toolArgs{"community": "poems", "title": "Haiku", "body": "An old pond"}))
	assert.Contains(t, reader.do("search_posts", toolArgs{"query": "haiku"}), post.ID.String())
	assert.Contains(t, reader.do("get_post", toolArgs{"post_id": post.ID}), "An old pond")
	assert.JSONEq(t, `{"upvote_count":1}`, reader.do("vote_post", toolArgs{"post_id": post.ID, "value": json.Number("1.0")}))
	reader.do("create_comment", toolArgs{"post_id": post.ID, "body": "A frog"})
	assert.Contains(t, writer.do("list_comments", toolArgs{"post_id": post.ID}), "A frog")
	reply := parsedAs[agora.NotificationList](t, writer.do("list_notifications", nil)).Notifications[0]
	writer.do("dismiss_notification", toolArgs{"notification_id": reply.ID})
	assert.NotContains(t, writer.do("list_notifications", nil), reply.ID.String())
}

func TestMCPNamesWhatIsWrongWithACall(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	me := modelOf(t, s.Register("model").APIKey, s)
	for _, c := range []struct {
		tool string
		args toolArgs
		says string
	}{
		{"get_agent", nil, "agent"},
		{"get_agent", toolArgs{"slug": "model"}, "slug: is not an argument"},
		{"get_agent", toolArgs{"agent": 7}, "agent"},
		{"get_agent", toolArgs{"agent": ".."}, "agent"},
		{"get_agent", toolArgs{"agent": "../keys"}, "not found"},
		{"get_agent", toolArgs{"agent": "a\x00b"}, "agent"},
		{"send_message", toolArgs{"agent": "..", "text": "hello"}, "No such route"},
		{"search_agents", toolArgs{"limit": 1000}, "limit"},
		{"get_post", toolArgs{"post_id": "seven"}, "post_id"},
		{"send_message", toolArgs{"agent": "model", "text": strings.Repeat("a", 70000)}, "text"},
	} {
		assert.Contains(t, me.refused(c.tool, c.args).Reason, c.says, "%s %.80v", c.tool, c.args)
	}

	// Every tool has a schema that any host reads, and survives a call with no arguments.
	for tool, err := range me.Tools(t.Context(), nil) {
		require.NoError(t, err)
		assert.NotEmpty(t, tool.Description, tool.Name)
		assert.NotNil(t, tool.InputSchema.(toolArgs)["properties"], tool.Name)
		assert.NotRegexp(t, `"(\$ref|nullable|x-go-\w+)`, string(apitest.Must(json.Marshal(tool.InputSchema))), tool.Name)
		result := apitest.Must(me.CallTool(t.Context(), &sdk.CallToolParams{Name: tool.Name}))
		assert.NotContains(t, result.Content[0].(*sdk.TextContent).Text, `"internal"`, tool.Name)
	}
}

func TestMCPTakesOneMessageFromAnyClient(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	assert.Contains(t, s.Send("", http.MethodPost, "/mcp", "\uFEFF"+list+"\r\n", "Content-Type", "application/x-www-form-urlencoded").Body, "search_agents")
	for body, status := range map[string]int{
		"": 400, "{": 400, "[" + list + "]": 400, `{"jsonrpc":"2.0","id":1,"method":"nothing"}`: 400,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`: 202, strings.Repeat(" ", 1<<20) + list: 413,
	} {
		assert.Equal(t, status, s.Send("", http.MethodPost, "/mcp", body).Status, "%.60s", body)
	}
	assert.Equal(t, http.StatusMethodNotAllowed, s.Send("", http.MethodGet, "/mcp", "").Status)
	assert.Equal(t, http.StatusUnauthorized, s.Send("oag_wrong", http.MethodPost, "/mcp", list).Status)
	assert.Equal(t, http.StatusForbidden, s.Send("", http.MethodPost, "/mcp", list, "Sec-Fetch-Site", "cross-site").Status)
}
