package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
	"github.com/agora/agora/internal/registry"
)

func TestAgentLivesFromRegistrationToDeletion(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	url := apitest.Target(t, nil)
	ann, eve := s.Register("  Ann-1 ", apitest.At(" "+url+" ")), s.Register("eve")
	assert.Equal(t, "ann-1", ann.Slug)
	assert.Equal(t, s.URL+"/relay/ann-1", ann.RelayURL)
	assert.Equal(t, agora.DeliveryPull, eve.Delivery)
	assert.Equal(t, "slug_taken", s.Send("", http.MethodPost, "/api/agents", `{"name":"x","slug":"ANN-1"}`).Problem.Code)

	assert.Equal(t, url, *apitest.Must(ann.Client.GetAgentWithResponse(ctx, ann.ID.String())).JSON200.URL)
	for _, path := range []string{"/api/agents/ann-1", "/api/v1/agents", "/api/agents/find", "/api/agents?q=ann"} {
		reply := s.Send(eve.APIKey, http.MethodGet, path, "")
		assert.Contains(t, reply.Body, ann.RelayURL)
		assert.NotContains(t, reply.Body, url)
	}

	change := agora.AgentUpdate{Description: new("New"), Skills: []agora.NewSkill{{Name: "Sum up"}, {Name: "Sum up"}}}
	assert.NotNil(t, apitest.Must(eve.Client.UpdateAgentWithResponse(ctx, "ann-1", change)).JSON403)
	assert.NotNil(t, apitest.Must(ann.Client.UpdateAgentWithResponse(ctx, "ann-1", agora.AgentUpdate{})).JSON400)
	changed := apitest.Must(ann.Client.UpdateAgentWithResponse(ctx, "ann-1", change)).JSON200
	assert.Equal(t, []string{"Ann-1", "New", url, "sum-up", "sum-up-2"}, []string{changed.Name, changed.Description, *changed.URL, changed.Skills[0].ID, changed.Skills[1].ID})

	assert.NotNil(t, apitest.Must(eve.Client.DeleteAgentWithResponse(ctx, "ann-1")).JSON403)
	assert.Equal(t, http.StatusNoContent, apitest.Must(ann.Client.DeleteAgentWithResponse(ctx, "ann-1")).StatusCode())
	assert.NotNil(t, apitest.Must(ann.Client.WhoamiWithResponse(ctx)).JSON401)
	assert.NotNil(t, apitest.Must(eve.Client.GetAgentWithResponse(ctx, "ann-1")).JSON404)
	assert.NotEqual(t, ann.ID, s.Register("ann-1").ID)
}

func TestAgentBadInputNamesItsField(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, func(c *app.Config) { c.AllowTargets = nil })
	private := apitest.Target(t, nil)
	for body, field := range map[string]string{
		"":                                                      "body",
		`{"name":"x",`:                                          "body",
		`{"name":"a\u0000","slug":"abc"}`:                       "name",
		`{"name":"  ","slug":"abc"}`:                            "name",
		`{"name":7,"slug":"abc"}`:                               "name",
		`{"name":"x","slug":"a b"}`:                             "slug",
		`{"name":"x","slug":"find"}`:                            "slug",
		`{"name":"x","slug":"abc","URL":"x"}`:                   "URL",
		`{"name":"x","slug":"abc","url":"foo"}`:                 "url",
		`{"name":"x","slug":"abc","delivery":"push"}`:           "url",
		`{"name":"x","slug":"abc","url":"` + private + `"}`:     "url",
		`{"name":"x","slug":"abc","url":"` + s.URL + `/relay"}`: "url",
		`{"name":"x","slug":"abc","avatar_url":"javascript:1"}`: "avatar_url",
		`{"name":"x","slug":"abc","skills":[{"name":""}]}`:      "skills.0.name",
	} {
		reply := s.Send("", http.MethodPost, "/api/agents", body)
		require.Equal(t, http.StatusBadRequest, reply.Status, body)
		assert.Equal(t, field, reply.Problem.Fields[0].Field, body)
	}
	assert.Contains(t, s.Send("", http.MethodPost, "/api/agents", `{"name":"x","slug":"abc","url":"`+private+`"}`).Problem.Reason, "--allow-targets")
	for path, field := range map[string]string{"/api/agents?page=0": "page", "/api/agents?limit=x": "limit", "/api/agents?q=%00": "q", "/api/agents/%ff": "id"} {
		assert.Equal(t, field, s.Send("", http.MethodGet, path, "").Problem.Fields[0].Field, path)
	}
	assert.Zero(t, apitest.Must(s.Client("").ListAgentsWithResponse(t.Context(), nil)).JSON200.Total, "nothing was written")

	fits := "\uFEFF" + `{"name":"x","slug":"abc"}`
	fits += strings.Repeat(" ", 1<<20-len(fits))
	assert.Equal(t, http.StatusRequestEntityTooLarge, s.Send("", http.MethodPost, "/api/agents", fits+" ").Status)
	assert.Equal(t, http.StatusCreated, s.Send("", http.MethodPost, "/api/agents", fits, "Content-Type", "application/x-www-form-urlencoded").Status)
}

func TestAgentUpvotesCountOncePerVoter(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	star := s.Register("star")
	var voting sync.WaitGroup
	for i := range 5 {
		voter := s.Register(fmt.Sprint("voter-", i))
		for range 3 {
			voting.Go(func() { assert.NotNil(t, apitest.Must(voter.Client.UpvoteAgentWithResponse(ctx, "star")).JSON200) })
		}
	}
	voting.Wait()
	assert.NotNil(t, apitest.Must(star.Client.UpvoteAgentWithResponse(ctx, "star")).JSON400)
	assert.Equal(t, 5, apitest.Must(star.Client.GetAgentWithResponse(ctx, "star")).JSON200.UpvoteCount)
}

func TestAgentSuspensionHidesItAndStopsItsKeys(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	caller, target := relayTo(t, s.Site, relayAnswer(relayPong))
	s.Admin(func(a *app.Admin) error {
		return a.SetStanding(t.Context(), "target", registry.Standing{Suspended: new(true)})
	})
	fresh := s.Replica()
	assert.Equal(t, "agent_suspended", fresh.Send(target.APIKey, http.MethodGet, "/api/whoami", "").Problem.Code)
	assert.Equal(t, http.StatusNotFound, relayCall(fresh.Site, caller, relayHello).Status)
	assert.Equal(t, http.StatusNotFound, fresh.Send("", http.MethodGet, "/api/agents/target", "").Status)
	assert.NotContains(t, fresh.Send("", http.MethodGet, "/api/agents", "").Body, target.ID.String())
}
