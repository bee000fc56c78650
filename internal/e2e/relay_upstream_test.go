package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
)

func TestRelaySendsEachVersionToItsEndpointAndTheCredentialToItsOrigin(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, func(c *app.Config) { c.HealthInterval = 0 })
	home, other := newCardsHost(t), newCardsHost(t)
	cardsImport(s, home.route("/card.json", cardsFile(fmt.Sprintf(`{"name":"Target","supportedInterfaces":[
		{"url":%q,"protocolBinding":"JSONRPC","protocolVersion":"1.0"},{"url":%q,"protocolBinding":"JSONRPC","protocolVersion":"0.3"}]}`,
		home.route("/rpc", relayAnswer(relayPong)), other.route("/rpc", relayAnswer(relayPong))))), cardsWithKey)
	caller := s.Register("caller")

	for _, call := range []string{relayHello, `{"jsonrpc":"2.0","id":1,"method":"message/send","params":{}}`} {
		assert.Equal(t, relayPong, relayCall(s.Site, caller, call, "X-API-Key", "the caller's own").Body)
	}
	assert.Equal(t, []string{cardsUpstreamKey}, home.takeHeaders("/rpc", "X-API-Key"))
	assert.Equal(t, []string{""}, other.takeHeaders("/rpc", "X-API-Key"))
}

func TestRelayRewritesAnExtendedCardForTrustedCallers(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	caller, target := relayTo(t, s.Site, func(w http.ResponseWriter, r *http.Request) {
		relayAnswer(`{"jsonrpc":"2.0","id":1,"result":{"name":"Target","url":"http://`+r.Host+`/hidden","skills":[{"id":"extra","name":"Extra skill"}]}}`)(w, r)
	})
	stranger := s.Register("stranger")

	for _, method := range []string{"GetExtendedAgentCard", "agent/getAuthenticatedExtendedCard"} {
		call := `{"jsonrpc":"2.0","id":1,"method":"` + method + `"}`
		card := relayCall(s.Site, caller, call).Body
		assert.Contains(t, card, "Extra skill")
		assert.Contains(t, card, target.RelayURL)
		assert.NotContains(t, card, *target.URL+"/")
		assert.Equal(t, "trust_too_low", relayCall(s.Site, stranger, call).Problem.Code)
	}
}
