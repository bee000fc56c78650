package e2e

import (
	"net/http"
	"strings"
	"testing"

	legacy "github.com/a2aproject/a2a-go/a2a"
	legacyclient "github.com/a2aproject/a2a-go/a2aclient"
	legacycard "github.com/a2aproject/a2a-go/a2aclient/agentcard"
	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
)

func cardsServed(t *testing.T, s *apitest.Server, agent *apitest.Agent) *agora.AgentCard {
	return apitest.Must(s.Client("").GetAgentCardWithResponse(t.Context(), agent.ID.String(), nil)).JSON200
}

// cardsAsk10 is a stock 1.0 client: it has a URL and a key, and learns the rest from the card.
func cardsAsk10(t *testing.T, url, key, text string) a2a.SendMessageResult {
	t.Helper()
	card, err := agentcard.DefaultResolver.Resolve(t.Context(), url)
	require.NoError(t, err)
	keys := a2aclient.NewInMemoryCredentialsStore()
	keys.Set("me", "agora", a2aclient.AuthCredential(key))
	client, err := a2aclient.NewFromCard(t.Context(), card,
		a2aclient.WithJSONRPCTransport(apitest.HTTP(t, "")), a2aclient.WithCallInterceptors(&a2aclient.AuthInterceptor{Service: keys}))
	require.NoError(t, err)
	result, err := client.SendMessage(a2aclient.AttachSessionID(t.Context(), "me"), relayText(text))
	require.NoError(t, err)
	return result
}

func cardsAsk03(t *testing.T, url, key, text string) legacy.SendMessageResult {
	t.Helper()
	card, err := legacycard.DefaultResolver.Resolve(t.Context(), url)
	require.NoError(t, err)
	keys := legacyclient.NewInMemoryCredentialsStore()
	keys.Set("me", "agora", legacyclient.AuthCredential(key))
	client, err := legacyclient.NewFromCard(t.Context(), card,
		legacyclient.WithJSONRPCTransport(apitest.HTTP(t, "")), legacyclient.WithInterceptors(&legacyclient.AuthInterceptor{Service: keys}))
	require.NoError(t, err)
	message := legacy.NewMessage(legacy.MessageRoleUser, legacy.TextPart{Text: text})
	result, err := client.SendMessage(legacyclient.WithSessionID(t.Context(), "me"), &legacy.MessageSendParams{Message: message})
	require.NoError(t, err)
	return result
}

func TestCardsLeadTheOfficialClientsToTheAgent(t *testing.T) {
	t.Parallel()
	s, host := apitest.Start(t), newCardsHost(t)
	host.route("/rpc", a2av0.NewJSONRPCHandler(apitest.EchoAgent()).ServeHTTP)
	host.route("/v1", a2asrv.NewJSONRPCHandler(apitest.EchoAgent()).ServeHTTP)
	host.route(cardsWellKnown, a2asrv.NewStaticAgentCardHandler(&a2a.AgentCard{
		Name: "New", SupportedInterfaces: []*a2a.AgentInterface{a2a.NewAgentInterface(host.URL+"/v1", a2a.TransportProtocolJSONRPC)},
	}).ServeHTTP)
	caller, current, old := s.Register("caller"), cardsImport(s, host.URL), cardsImport(s, host.route("/old.json", cardsNamed("Old")))

	for _, url := range []string{current.RelayURL + "/", s.URL + "/agents/" + current.ID.String() + "/agent-card.json"} {
		assert.Equal(t, a2a.TaskStateCompleted, cardsAsk10(t, url, caller.APIKey, "hi").(*a2a.Task).Status.State)
	}
	for _, url := range []string{old.RelayURL + "/", s.URL + "/agents/" + old.ID.String() + "/agent-card.json"} {
		assert.Equal(t, legacy.TaskStateCompleted, cardsAsk03(t, url, caller.APIKey, "hi").(*legacy.Task).Status.State)
	}
	for agent, version := range map[*apitest.Agent]string{current: "1.0", old: "0.3"} {
		assert.Equal(t, []agora.CardInterface{{URL: agent.RelayURL, ProtocolBinding: "JSONRPC", ProtocolVersion: version}},
			cardsServed(t, s, agent).SupportedInterfaces, "only what works is listed")
	}
}

func TestCardsShowNothingOfTheUpstream(t *testing.T) {
	t.Parallel()
	host := newCardsHost(t)
	s := apitest.Start(t, func(config *app.Config) { config.PublicURL = "https://gw.example" })
	agent := cardsImport(s, host.route("/card.json", cardsFile(`{"name":"Signed","iconUrl":"/icon.png","documentationUrl":"/docs",
		"supportedInterfaces":[{"url":"/rpc","protocolVersion":"1.0","tenant":"north"},{"url":"/old","protocolVersion":"0.3"},{"url":"/g","protocolBinding":"GRPC"}],
		"provider":{"organization":"Labs","url":"/"},"securitySchemes":{"theirs":{"type":"http","scheme":"basic"}},"x-secret":"internal",
		"capabilities":{"streaming":true,"pushNotifications":true,"extensions":[{"uri":"urn:x","required":true}]},
		"signatures":[{"protected":"e30","signature":"c2ln"}]}`)))

	served := s.Send("", http.MethodGet, "/relay/signed/", "").Body
	for _, leak := range []string{"127.0.0.1", "signature", "theirs", "GRPC", "x-secret", "null"} {
		assert.NotContains(t, served, leak)
	}
	card, relay := cardsServed(t, s, agent), "https://gw.example/relay/signed"
	assert.Equal(t, []agora.CardInterface{
		{URL: relay, ProtocolBinding: "JSONRPC", ProtocolVersion: "1.0", Tenant: "north"}, {URL: relay, ProtocolBinding: "JSONRPC", ProtocolVersion: "0.3"},
	}, card.SupportedInterfaces)
	assert.Equal(t, []string{relay, "0.3.0"}, []string{card.URL, card.ProtocolVersion})
	assert.Equal(t, agora.CardCapabilities{Streaming: true, Extensions: []agora.CardExtension{{URI: "urn:x", Required: true}}}, card.Capabilities)

	pure := s.Send("", http.MethodGet, "/relay/signed/", "", "A2A-Version", "1.0").Body
	assert.NotContains(t, pure, `"type":"http"`)
	assert.NotContains(t, pure, "preferredTransport")
}

func TestCardsAreTheSameEverywhereAndCacheable(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	agent := s.Register("paid", func(a *agora.NewAgent) { a.PaymentSchemes = []agora.PaymentScheme{{Type: agora.PaymentX402}} })
	first := s.Send("", http.MethodGet, "/relay/paid", "")
	assert.Contains(t, first.Body, "a2a-x402")
	assert.Equal(t, []string{"public, max-age=300", "A2A-Version", "*"},
		[]string{first.Header.Get("Cache-Control"), first.Header.Get("Vary"), first.Header.Get("Access-Control-Allow-Origin")})

	etag := first.Header.Get("ETag")
	for _, path := range []string{
		"/relay/paid/", "/relay/paid" + cardsWellKnown, "/relay/paid/.well-known/agent.json", "/agents/paid/agent-card.json", "/agents/paid" + cardsWellKnown,
		"/agents/paid/agent-card.json" + cardsWellKnown, "/api/agents/paid/agent-card.json", "/api/v1/agents/" + agent.ID.String() + "/agent-card.json",
	} {
		assert.Equal(t, first.Body, s.Send("", http.MethodGet, path, "").Body, path)
		assert.Equal(t, http.StatusNotModified, s.Send("", http.MethodGet, path, "", "If-None-Match", `"other", W/`+etag).Status, path)
	}
	cardsUpdate(t, agent, agora.AgentUpdate{Description: new("Changed.")})
	assert.Equal(t, http.StatusOK, s.Send("", http.MethodGet, "/relay/paid", "", "If-None-Match", etag).Status)
	assert.Equal(t, "agent_not_found", s.Send("", http.MethodGet, "/relay/nobody/", "").Problem.Code)
}

func TestCardsExtendedNeedTrust(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	caller, target := s.Register("caller"), s.Register("target")
	for _, slug := range []string{"target", "nobody"} {
		refused := s.Send(caller.APIKey, http.MethodGet, "/api/agents/"+slug+"/extended-card", "")
		assert.Equal(t, http.StatusForbidden, refused.Status)
		assert.Equal(t, agora.TrustUnverified, refused.Problem.YourTrustLevel)
	}
	connection := s.Connect(caller, target)
	reply := apitest.Must(caller.Client.GetExtendedCardWithResponse(t.Context(), "target"))
	assert.Equal(t, "private, no-store", reply.HTTPResponse.Header.Get("Cache-Control"))
	assert.Equal(t, agora.TrustConnected, reply.JSON200.XLinkagora.TrustLevel)
	assert.Equal(t, connection.ID, reply.JSON200.XLinkagora.Connection.ID)
}

func TestCardsOfAgoraItselfNameAWorkingEndpoint(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	caller, wanted := s.Register("caller"), s.Register("translator")

	answer := cardsAsk10(t, s.URL, caller.APIKey, "transl").(*a2a.Message)
	assert.Contains(t, answer.Parts[0].Text(), wanted.RelayURL+"/")
	assert.Len(t, answer.Parts[1].Data().(map[string]any)["agents"], 1)
	assert.Contains(t, cardsAsk03(t, s.URL, caller.APIKey, "transl").(*legacy.Message).Parts[0].(legacy.TextPart).Text, wanted.RelayURL)

	call := func(old, changed string) string {
		return s.Send(caller.APIKey, http.MethodPost, "/a2a", strings.Replace(relayHello, old, changed, 1), "A2A-Version", "1.0").Body
	}
	assert.Contains(t, call("SendMessage", "SendStreamingMessage"), "data: ")
	assert.Contains(t, call(`"hi"`, `"a\u0000b"`), "Agents found: 0")
	for _, parts := range []string{`{"text":" "}`, `{"text":"` + strings.Repeat("x", 201) + `"}`, `null`} {
		assert.Contains(t, call(`{"text":"hi"}`, parts), "-32602")
	}
	for _, method := range []string{"tasks/get", "tasks/resubscribe"} {
		refusal := s.Send(caller.APIKey, http.MethodPost, "/a2a", `{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":{"id":"none"}}`).Body
		assert.Contains(t, refusal, "-32001")
		assert.NotContains(t, refusal, `"data"`, "0.3 clients cannot read 1.0's error details")
	}
	assert.Equal(t, "1.0", apitest.Must(s.Client("").GetSiteCardWithResponse(t.Context(), nil)).JSON200.SupportedInterfaces[0].ProtocolVersion)
	assert.Equal(t, http.StatusUnauthorized, s.Send("", http.MethodPost, "/a2a", relayHello).Status)
}
