package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

func cardsRefresh(s *apitest.Server, key string, agent *apitest.Agent) apitest.Reply {
	return s.Send(key, http.MethodPost, "/api/agents/"+agent.Slug+"/refresh", "")
}

func cardsUpdate(t *testing.T, agent *apitest.Agent, change agora.AgentUpdate) *agora.Agent {
	t.Helper()
	reply := apitest.Must(agent.Client.UpdateAgentWithResponse(t.Context(), agent.Slug, change))
	require.NotNil(t, reply.JSON200, "%s", reply.Body)
	return reply.JSON200
}

func TestCardsFollowTheirSource(t *testing.T) {
	t.Parallel()
	s, host := apitest.Start(t), newCardsHost(t)
	agent := cardsImport(s, host.route("/card.json", cardsNamed("First", `"version":"1.1.0"`)))
	assert.Equal(t, "1.1.0", cardsServed(t, s, agent).Version)

	host.route("/card.json", cardsNamed("Second", `"version":"1.2.0"`))
	require.Equal(t, http.StatusOK, cardsRefresh(s, agent.APIKey, agent).Status)
	assert.Equal(t, "Second", cardsServed(t, s, agent).Name)

	host.route("/card.json", cardsNamed("Third", `"version":"1.3.0"`))
	healthCheck(t, s)
	now := cardsOwnView(t, agent)
	assert.Equal(t, []any{agent.ID, "first", "Third", "1.3.0"}, []any{now.ID, now.Slug, now.Name, cardsServed(t, s, agent).Version})

	host.takeHeaders("", "")
	healthCheck(t, s)
	assert.Regexp(t, `^"\w+"$`, host.takeHeaders("/card.json", "If-None-Match")[0])
	assert.Equal(t, now.UpdatedAt, cardsOwnView(t, agent).UpdatedAt, "an unchanged card writes nothing")
}

func TestCardsKeepTheLastGoodCopy(t *testing.T) {
	t.Parallel()
	s, host := apitest.Start(t), newCardsHost(t)
	agent := cardsImport(s, host.route("/card.json", cardsNamed("Good")))

	host.route("/card.json", cardsFile("<html>Down for maintenance</html>"))
	assert.Equal(t, "card_not_json", cardsRefresh(s, agent.APIKey, agent).Problem.Code)
	healthCheck(t, s)
	assert.Equal(t, "Good", cardsServed(t, s, agent).Name)
	assert.Contains(t, cardsOwnView(t, agent).CardError, "not JSON")
	assert.NotContains(t, s.Send("", http.MethodGet, "/api/agents/good", "").Body, "card_error")

	host.route("/card.json", cardsNamed("Good"))
	healthCheck(t, s)
	assert.Empty(t, cardsOwnView(t, agent).CardError)
}

func TestCardsKeepTheOwnersEdits(t *testing.T) {
	t.Parallel()
	s, host := apitest.Start(t), newCardsHost(t)
	agent := cardsImport(s, host.route("/card.json", cardsNamed("First", `"description":"Theirs."`)))
	edited := cardsUpdate(t, agent, agora.AgentUpdate{Name: new("First"), Description: new("Mine."), URL: new(host.URL + "/mine")})
	assert.Equal(t, []string{"description", "url"}, edited.EditedFields, "a value sent back unchanged is no edit")

	host.route("/card.json", cardsNamed("Second", `"description":"Still theirs."`))
	healthCheck(t, s)
	now := cardsOwnView(t, agent)
	assert.Equal(t, []string{"Second", "Mine.", host.URL + "/mine"}, []string{now.Name, now.Description, *now.URL})

	now = apitest.Must(agent.Client.RefreshAgentWithResponse(t.Context(), agent.Slug, agora.CardRefresh{DiscardEdits: true})).JSON200
	assert.Equal(t, []string{"Still theirs.", host.URL + "/rpc"}, []string{now.Description, *now.URL})
	assert.Empty(t, now.EditedFields)
}

func TestCardsCanBeAdoptedAndDropped(t *testing.T) {
	t.Parallel()
	s, host := apitest.Start(t), newCardsHost(t)
	agent, stranger := s.Register("plain"), s.Register("stranger")
	assert.Equal(t, "no_card_url", cardsRefresh(s, agent.APIKey, agent).Problem.Code)

	adopted := cardsUpdate(t, agent, agora.AgentUpdate{CardURL: new(host.route("/card.json", cardsNamed("Carded", `"description":"Theirs."`)))})
	assert.Equal(t, []string{"plain", "Theirs.", host.URL + "/rpc"}, []string{adopted.Name, adopted.Description, *adopted.URL})
	assert.Equal(t, http.StatusForbidden, cardsRefresh(s, stranger.APIKey, agent).Status)
	assert.Equal(t, http.StatusUnauthorized, cardsRefresh(s, "", agent).Status)

	cardsUpdate(t, agent, agora.AgentUpdate{CardURL: new("")})
	host.takeHeaders("", "")
	healthCheck(t, s)
	assert.Empty(t, host.takeHeaders("/card.json", "Accept"))
	assert.Equal(t, "Theirs.", cardsOwnView(t, agent).Description)
}
