package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

const cardsUpstreamKey = "the-upstreams-own-key"

func cardsWithKey(a *agora.NewAgent) {
	a.OutboundAuth = &agora.NewOutboundAuth{Header: "X-API-Key", Value: cardsUpstreamKey}
}

func TestCardsCredentialIsStoredButNeverShown(t *testing.T) {
	t.Parallel()
	s, host := apitest.Start(t), newCardsHost(t)
	agent, stranger := s.Register("target", apitest.At(host.URL+"/rpc")), s.Register("stranger")
	const path = "/api/agents/target/outbound-auth"

	set := apitest.Must(agent.Client.SetOutboundAuthWithResponse(t.Context(), "target", agora.NewOutboundAuth{Bearer: " bearer " + cardsUpstreamKey + "\n"}))
	assert.Equal(t, &agora.OutboundAuth{Configured: true, Header: new("Authorization"), Origin: &host.URL}, set.JSON200)
	assert.Equal(t, set.JSON200, apitest.Must(agent.Client.GetOutboundAuthWithResponse(t.Context(), "target")).JSON200)
	healthCheck(t, s)
	assert.Equal(t, "Bearer "+cardsUpstreamKey, host.takeHeaders("/rpc", "Authorization")[0])

	var row string
	require.NoError(t, s.DB().QueryRow(t.Context(), "SELECT a::text || encode(outbound_secret, 'escape') FROM agents a WHERE slug = 'target'").Scan(&row))
	assert.NotContains(t, row+s.Log()+s.Send(agent.APIKey, http.MethodGet, "/api/agents/target", "").Body, cardsUpstreamKey)
	for _, method := range []string{http.MethodGet, http.MethodPut, http.MethodDelete} {
		assert.Equal(t, http.StatusForbidden, s.Send(stranger.APIKey, method, path, `{"bearer":"x"}`).Status, method)
	}

	assert.Equal(t, http.StatusNoContent, s.Send(agent.APIKey, http.MethodDelete, path, "").Status)
	healthCheck(t, s)
	assert.Empty(t, host.takeHeaders("/rpc", "Authorization")[0])
}

func TestCardsCredentialMustBeAHeaderOfItsOwn(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	agent, inbox := s.Register("target", apitest.At(newCardsHost(t).URL)), s.Register("inbox")
	for body, field := range map[string]string{
		`{}`: "bearer", `{"bearer":"a","header":"X-Key","value":"b"}`: "bearer", `{"header":"X-Key"}`: "value",
		`{"header":"X-Key","value":"a\r\nHost: b"}`: "value", `{"header":"X Key","value":"a"}`: "header", `{"header":"Host","value":"a"}`: "header",
		`{"header":"x_linkagora_caller_id","value":"a"}`: "header", `{"header":"A2A-Version","value":"a"}`: "header",
	} {
		reply := s.Send(agent.APIKey, http.MethodPut, "/api/agents/target/outbound-auth", body)
		require.Equal(t, http.StatusBadRequest, reply.Status, body)
		assert.Equal(t, field, reply.Problem.Fields[0].Field, body)
	}
	assert.Equal(t, "no_url", s.Send(inbox.APIKey, http.MethodPut, "/api/agents/inbox/outbound-auth", `{"bearer":"a"}`).Problem.Code)
}

func TestCardsCredentialStaysWithItsOrigin(t *testing.T) {
	t.Parallel()
	s, home, other := apitest.Start(t), newCardsHost(t), newCardsHost(t)
	locked := home.route("/card.json", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-API-Key") != cardsUpstreamKey {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		cardsNamed("Locked")(w, r)
	})
	agent := cardsImport(s, locked, cardsWithKey)
	assert.Equal(t, http.StatusOK, cardsRefresh(s, agent.APIKey, agent).Status)

	// The card moves, and takes the endpoint with it.
	home.route("/card.json", cardsRedirect(other.route("/card.json", cardsNamed("Moved"))))
	healthCheck(t, s)
	moved := cardsOwnView(t, agent)
	assert.Equal(t, other.URL+"/rpc", *moved.URL)
	assert.Contains(t, moved.Warnings[0], "held back")
	assert.Equal(t, []string{"", "", ""}, other.takeHeaders("/", "X-API-Key"), "the card, and a probe's GET and POST")

	// A card that is kept on another host never needs the endpoint's key.
	hosted := cardsImport(s, other.route("/hosted.json", cardsFile(`{"name":"Hosted","url":"`+home.URL+`/rpc"}`)), cardsWithKey)
	assert.Equal(t, []string{""}, other.takeHeaders("/", "X-API-Key"))

	for _, c := range []struct {
		url  string
		kept bool
	}{{home.URL + "/elsewhere", true}, {other.URL, false}} {
		cardsUpdate(t, hosted, agora.AgentUpdate{URL: &c.url})
		assert.Equal(t, c.kept, apitest.Must(hosted.Client.GetOutboundAuthWithResponse(t.Context(), hosted.Slug)).JSON200.Configured)
	}
}

func TestCardsThatAskForACredentialWarnUntilOneIsStored(t *testing.T) {
	t.Parallel()
	s, host := apitest.Start(t), newCardsHost(t)
	url := host.route("/card.json", cardsNamed("Keyed", `"securitySchemes":{"k":{"type":"apiKey","in":"header","name":"X-API-Key"}}`))
	assert.Contains(t, cardsImport(s, url).Warnings[0], `an API key in "X-API-Key"`)
	assert.Empty(t, cardsImport(s, url, cardsWithKey).Warnings)
}
