package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
)

func cardsAssertNothingStored(t *testing.T, s *apitest.Server) {
	t.Helper()
	assert.Empty(t, apitest.Must(s.Client("").ListAgentsWithResponse(t.Context(), nil)).JSON200.Agents)
}

func TestCardsImportFillsTheProfile(t *testing.T) {
	t.Parallel()
	s, host := apitest.Start(t), newCardsHost(t)
	host.route(cardsWellKnown, cardsFile("\uFEFF{\r\n"+`"name":"Café Router","description":"Plans\u0000 routes.","provider":{"organization":"Labs"},
		"supportedInterfaces":[{"url":"/g","protocolBinding":"GRPC"},{"url":"/rpc","protocolBinding":"JSONRPC","protocolVersion":"1.0"}],
		"capabilities":{"extensions":[{"uri":"urn:x","params":{"odd":"\u0000"}}]},"skills":[{"id":"route","name":"Route","tags":["maps"]}]}`))

	agent := cardsImport(s, host.URL)
	assert.Equal(t, []string{"cafe-router", "Café Router", "Plans routes.", "Labs", host.URL + "/rpc", host.URL + cardsWellKnown},
		[]string{agent.Slug, agent.Name, agent.Description, agent.Provider, *agent.URL, agent.CardURL})
	assert.Equal(t, []agora.A2AVersion{agora.A2AVersion10}, agent.A2AVersions)
	assert.Equal(t, []string{`The "GRPC" interface is left out: Agora relays JSON-RPC only.`}, agent.Warnings)
	assert.Contains(t, s.Send("", http.MethodGet, "/api/agents/find?skill=maps", "").Body, agent.ID.String())
	assert.NotContains(t, s.Send("", http.MethodGet, "/api/agents/cafe-router", "").Body, host.URL)

	twin := cardsImport(s, host.URL, func(a *agora.NewAgent) { a.Description = "Mine." })
	assert.Regexp(t, `^cafe-router-[0-9a-f]{8}$`, twin.Slug)
	assert.Equal(t, "Mine.", twin.Description)
}

func TestCardsAreFoundFromAnyURLOfTheAgent(t *testing.T) {
	t.Parallel()
	s, host := apitest.Start(t), newCardsHost(t)
	host.route("/new"+cardsWellKnown, cardsNamed("new"))
	host.route("/new", cardsFile("<html>A home page</html>"))
	host.route("/old/.well-known/agent.json", cardsNamed("old"))
	host.route("/file.json", cardsNamed("file"))
	host.route("/moved", cardsRedirect("/file.json"))
	host.route("/rpc", cardsStatus(http.StatusMethodNotAllowed))
	host.route(cardsWellKnown, cardsNamed("root"))
	for path, name := range map[string]string{
		"": "root", "/": "root", "/rpc": "root", "/new": "new", "/new/": "new", "/new/.well-known/agent.json": "new",
		"/old": "old", "/old" + cardsWellKnown: "old", "/file.json": "file", "/file.json \n": "file", "/moved": "file",
	} {
		assert.Equal(t, name, cardsImport(s, host.URL+path).Name, path)
	}
	assert.Equal(t, "card_not_found", cardsTry(s, host.URL+"/mistyped").Problem.Code, "the host's own card is another agent's")
}

func TestCardsThatAreBadAreRefusedByName(t *testing.T) {
	t.Parallel()
	s, host := apitest.Start(t), newCardsHost(t)
	closed, selfSigned := httptest.NewServer(nil), httptest.NewTLSServer(nil)
	closed.Close()
	defer selfSigned.Close()
	endless := func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, strings.Repeat(" ", 4096))
		}
	}
	stalled := func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, `{"name":`)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
	for _, c := range []struct{ url, code, says string }{
		{host.route("/page.json", cardsFile("<html>")), "card_not_json", "not JSON"},
		{host.route("/comma.json", cardsFile("{\n\"name\": \"n\",\n}")), "card_not_json", "line 3"},
		{host.route("/error.json", cardsFile(`{"error":"oops"}`)), "card_invalid", "no name"},
		{host.route("/nowhere.json", cardsFile(`{"name":"n"}`)), "card_invalid", "endpoint"},
		{host.route("/large.json", cardsNamed(strings.Repeat("n", 512<<10))), "card_too_large", "512 KiB"},
		{host.route("/endless.json", endless), "card_too_large", "512 KiB"},
		{host.route("/stalled.json", stalled), "card_too_slow", "5 s"},
		{host.route("/loop.json", cardsRedirect("/loop.json")), "card_unreachable", "redirects"},
		{host.route("/broken.json", cardsStatus(http.StatusBadGateway)), "card_unreachable", "502"},
		{host.route("/locked.json", cardsStatus(http.StatusUnauthorized)), "card_needs_credential", "credential"},
		{host.URL, "card_not_found", "agent.json"},
		{closed.URL, "card_unreachable", "cannot be reached"},
		{selfSigned.URL, "card_unreachable", "TLS certificate"},
	} {
		reply := cardsTry(s, c.url)
		assert.Equal(t, http.StatusUnprocessableEntity, reply.Status, c.url)
		assert.Equal(t, c.code, reply.Problem.Code, c.url)
		assert.Contains(t, reply.Problem.Reason, c.says, c.url)
	}
	assert.Equal(t, http.StatusBadRequest, cardsTry(s, "agent.example").Status)
	cardsAssertNothingStored(t, s)
}

func TestCardsAtPrivateAddressesAreNeverFetched(t *testing.T) {
	t.Parallel()
	allowed, private := newCardsHost(t), newCardsHost(t)
	s := apitest.Start(t, cardsLoopbackDNS, func(config *app.Config) {
		config.AllowTargets, config.Endpoints = nil, []netip.AddrPort{netip.MustParseAddrPort(strings.TrimPrefix(allowed.URL, "http://"))}
	})
	byIP := private.route("/card.json", cardsNamed("private"))
	byName := strings.Replace(byIP, "127.0.0.1", "agent.test", 1)
	for _, url := range []string{
		byIP, byName, s.URL,
		allowed.route("/to-ip.json", cardsRedirect(byIP)),
		allowed.route("/to-name.json", cardsRedirect(byName)),
		allowed.route("/endpoint.json", cardsFile(`{"name":"n","url":"`+byName+`"}`)),
	} {
		reply := cardsTry(s, url)
		assert.Equal(t, http.StatusBadRequest, reply.Status, url)
		assert.Equal(t, "address_not_allowed", reply.Problem.Code, url)
	}
	cardsAssertNothingStored(t, s)

	// Cards often name the address that the agent listens on, behind its proxy.
	agent := cardsImport(s, allowed.URL+"/endpoint.json", apitest.At(allowed.URL+"/rpc"))
	assert.Equal(t, allowed.URL+"/rpc", *agent.URL)

	_, err := s.DB().Exec(t.Context(), "UPDATE agents SET url = $1, card_url = $1", byName)
	require.NoError(t, err)
	healthCheck(t, s)
	assert.Contains(t, cardsOwnView(t, agent).CardError, "private address")
	assert.Empty(t, private.takeHeaders("/", "User-Agent"))
}
