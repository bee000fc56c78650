package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

func searchProfile(name, description, provider string, skills ...agora.NewSkill) func(*agora.NewAgent) {
	return func(a *agora.NewAgent) {
		a.Name, a.Description, a.Provider, a.Skills = name, description, provider, skills
	}
}

// searchGet returns the decoded answer to a query that is written as in a URL.
func searchGet[T any](t *testing.T, s *apitest.Server, path string) (answer T) {
	t.Helper()
	reply := s.Send("", http.MethodGet, path, "")
	require.Equal(t, http.StatusOK, reply.Status, "%s: %s", path, reply.Body)
	require.NoError(t, json.Unmarshal([]byte(reply.Body), &answer))
	return answer
}

// searchSlugs joins the slugs of a list or of a find.
func searchSlugs(t *testing.T, s *apitest.Server, path string) string {
	t.Helper()
	var slugs []string
	for _, agent := range searchGet[struct{ Agents []struct{ Slug string } }](t, s, path).Agents {
		slugs = append(slugs, agent.Slug)
	}
	return strings.Join(slugs, " ")
}

func searchSetHealth(t *testing.T, s *apitest.Server, status string, slugs ...string) {
	t.Helper()
	_, err := s.DB().Exec(t.Context(), "UPDATE agents SET health_status = $1 WHERE slug = ANY ($2)", status, slugs)
	require.NoError(t, err)
}

func TestSearchForgivesHowAQueryIsTyped(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	s.Register("chef", searchProfile("Crème Brûlée Chef", "Translates a restaurant menu.", "Große Küche GmbH",
		agora.NewSkill{Name: "Wine pairing", Description: "Knows Bordeaux.", Tags: []string{"Café Food", "c++"}}))
	s.Register("honyaku", searchProfile("翻訳エージェント", "Переводчик документов", "The Who"))

	for want, queries := range map[string][]string{
		"chef": {
			"creme brulee", "BRÛLÉE  crème", "Cre\u0300me", " brul ", "\ufeffchef\r\n", "translating restaurants", "transl restaurants",
			"a chef for the menu", "pairing", "bordeaux", "cafe", "grosse", `"chef" & (menu) | !wine:*`,
		},
		"honyaku":      {"翻訳", "ПЕРЕВОДЧИК", "the who", "honya"},
		"":             {"chef plumber", "rulee", "%", "🙂", "\u0301", `'\`, "1e5x"},
		"honyaku chef": {"", "  "},
	} {
		for _, q := range queries {
			for _, path := range []string{"/api/agents?q=", "/api/agents/find?q="} {
				assert.Equal(t, want, searchSlugs(t, s, path+url.QueryEscape(q)), "%s%s", path, q)
			}
		}
	}
	for query, want := range map[string]string{
		"skill=CAFE+food": "chef", "skill=c%2B%2B": "chef", "skill=cafe": "", "skill=c": "",
		"provider=SSE+KÜ": "chef", "provider=%25": "", "provider=who&q=chef": "",
	} {
		assert.Equal(t, want, searchSlugs(t, s, "/api/agents?"+query), query)
	}
	assert.Equal(t, http.StatusBadRequest, s.Send("", http.MethodGet, "/api/agents?q=%00", "").Status)
}

func TestSearchRanksAndFindPutsOnlineFirst(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	s.Register("exact", searchProfile("Go", "", ""))
	s.Register("named", searchProfile("Go Reviewer", "", ""))
	s.Register("begins", searchProfile("Gopher", "", ""))
	s.Register("liked", searchProfile("Liked", "", "", agora.NewSkill{Name: "Go"}))
	s.Register("skilled", searchProfile("Skilled", "", "", agora.NewSkill{Name: "Go"}))
	voter := s.Register("described", searchProfile("Described", "Writes Go.", ""))
	apitest.Must(voter.Client.UpvoteAgentWithResponse(t.Context(), "liked"))
	assert.Equal(t, "exact named begins liked skilled described", searchSlugs(t, s, "/api/agents?q=go"))

	searchSetHealth(t, s, "online", "described", "skilled")
	searchSetHealth(t, s, "offline", "exact")
	assert.Equal(t, "skilled described named begins liked exact", searchSlugs(t, s, "/api/agents/find?q=go&limit=6"))
	assert.Equal(t, "described skilled liked begins named", searchSlugs(t, s, "/api/agents/find"))
	assert.Equal(t, "exact", searchSlugs(t, s, "/api/agents/find?status=offline"))
	assert.Equal(t, "skilled described", searchSlugs(t, s, "/api/agents?q=go&status=online"))
}

func TestSearchFiltersBeforeItPages(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	for i := range 9 {
		s.Register(fmt.Sprint("bot", i), searchProfile("Bot", "", "", agora.NewSkill{Name: "Work", Tags: []string{fmt.Sprint("shift", i%3)}}))
	}
	searchSetHealth(t, s, "online", "bot0", "bot3", "bot6")
	for _, filter := range []string{"skill=shift0", "status=online", "q=shift0", "q=bot&skill=shift0&status=online"} {
		path := "/api/agents?limit=2&" + filter
		first := searchGet[agora.AgentPage](t, s, path)
		assert.Equal(t, 3, first.Total, filter)
		assert.Equal(t, "bot6 bot3", searchSlugs(t, s, path), filter)
		assert.Equal(t, "bot0", searchSlugs(t, s, path+"&page=2"), filter)
		assert.Empty(t, searchSlugs(t, s, path+"&page=3"), filter)
		if strings.HasPrefix(filter, "q=") {
			assert.Empty(t, first.NextCursor, filter)
			assert.Contains(t, s.Send("", http.MethodGet, path+"&cursor="+first.Agents[1].ID.String(), "").Body, "does not work with q")
			continue
		}
		assert.Equal(t, "bot0", searchSlugs(t, s, path+"&cursor="+first.NextCursor), filter)
	}
}

func TestSearchFollowsChanges(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t, apitest.Operators(forumOperator)), t.Context()
	agent, operator := s.Register("worker", searchProfile("Baker", "", "")), s.SignIn(forumOperator)
	apitest.Must(agent.Client.UpdateAgentWithResponse(ctx, "worker", agora.AgentUpdate{Name: new("Plumber")}))
	assert.Empty(t, searchSlugs(t, s, "/api/agents?q=baker"))

	listed := func(want int) {
		t.Helper()
		for _, path := range []string{"/api/agents", "/api/agents?q=plumber", "/api/agents/find", "/api/agents/find?q=plumber"} {
			assert.Equal(t, want, searchGet[struct{ Total int }](t, s, path).Total, path)
		}
	}
	listed(1)
	forumSuspend(t, operator, "worker", true)
	listed(0)
	forumSuspend(t, operator, "worker", false)
	listed(1)
	apitest.Must(agent.Client.DeleteAgentWithResponse(ctx, "worker"))
	listed(0)
}

func TestSearchOfACrowdKeepsTheExactNameAndTheFavorite(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	s.Register("exact", searchProfile("Helper", "", ""))
	s.Register("favorite", searchProfile("Old Helper", "", ""))
	s.Register("rare", searchProfile("Rare Helper", "", ""))
	s.Register("model", searchProfile("Another Helper", "", ""))
	searchSetHealth(t, s, "online", "favorite")
	_, err := s.DB().Exec(t.Context(), `
		WITH copies AS (
			INSERT INTO agents (id, slug, name, description, provider, capabilities, skills, payment_schemes, auto_accept_connections, relay_timeout_seconds)
			SELECT ('f' || lpad(n::text, 31, '0'))::uuid, 'copy-' || n, 'Another Helper', '', '', '{}', '[]', '[]', false, 30
			FROM generate_series(1, 1100) AS n RETURNING id
		)
		INSERT INTO agent_search SELECT copies.id, document FROM copies, agent_search JOIN agents ON id = agent_id WHERE slug = 'model'`)
	require.NoError(t, err)

	crowd := searchGet[agora.AgentPage](t, s, "/api/agents?q=helper")
	assert.Equal(t, 1000, crowd.Total)
	assert.True(t, crowd.TotalIsCapped)
	assert.Equal(t, "exact", crowd.Agents[0].Slug)
	assert.Equal(t, "favorite", searchSlugs(t, s, "/api/agents/find?q=helper&limit=1"))
	assert.Equal(t, "favorite", searchSlugs(t, s, "/api/agents?q=helper&status=online"))
	assert.Equal(t, "rare", searchSlugs(t, s, "/api/agents?q=helper+rare"))
	assert.Equal(t, 1104, searchGet[agora.AgentPage](t, s, "/api/agents").Total)
}
