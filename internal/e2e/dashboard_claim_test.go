package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

func dashboardSend(s *apitest.Server, person *apitest.Person, method, path, body string) apitest.Reply {
	return s.Send("", method, path, body, "Cookie", person.Cookie)
}

func dashboardClaim(s *apitest.Server, person *apitest.Person, key string) apitest.Reply {
	return dashboardSend(s, person, http.MethodPost, "/api/dashboard/claim-agent", `{"api_key":"`+key+`"}`)
}

func TestDashboardClaimAndRelease(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	agent, ann, bob := s.Register("translator", apitest.At("http://127.0.0.1:1/a2a")), s.SignIn("ann@example.com"), s.SignIn("bob@example.com")
	assert.False(t, apitest.Must(agent.Client.GetAgentOwnerWithResponse(ctx, "translator")).JSON200.Claimed)

	assert.Equal(t, http.StatusBadRequest, dashboardClaim(s, ann, "ladder").Status)
	assert.Equal(t, http.StatusNotFound, dashboardClaim(s, ann, "oag_ladder").Status)
	assert.JSONEq(t, fmt.Sprintf(`{"success":true,"agent_id":%q,"agent_name":"translator","agent_slug":"translator"}`, agent.ID),
		dashboardClaim(s, ann, `\ufeff `+strings.ToUpper(agent.APIKey)+`\r\n`).Body)
	assert.Equal(t, "already_yours", dashboardClaim(s, ann, agent.APIKey).Problem.Code)
	assert.Equal(t, "already_claimed", dashboardClaim(s, bob, agent.APIKey).Problem.Code)

	owned := apitest.Must(ann.Client.GetDashboardWithResponse(ctx)).JSON200.Agents
	require.Len(t, owned, 1)
	assert.Equal(t, "http://127.0.0.1:1/a2a", *owned[0].Agent.URL)
	assert.Equal(t, "a***@example.com", apitest.Must(agent.Client.GetAgentOwnerWithResponse(ctx, "translator")).JSON200.Email)
	assert.Equal(t, http.StatusForbidden, apitest.Must(s.Register("nosy").Client.GetAgentOwnerWithResponse(ctx, "translator")).StatusCode())

	edited := apitest.Must(ann.Client.UpdateOwnedAgentWithResponse(ctx, "translator", agora.AgentUpdate{Description: new("Menus.")})).JSON200
	assert.Equal(t, "Menus.", edited.Description)
	rotated := apitest.Must(ann.Client.RotateOwnedSigningSecretWithResponse(ctx, "translator")).JSON200
	assert.NotEqual(t, agent.SigningSecret, rotated.SigningSecret)

	assert.Equal(t, http.StatusNoContent, apitest.Must(ann.Client.ReleaseAgentWithResponse(ctx, "translator")).StatusCode())
	assert.Equal(t, http.StatusForbidden, apitest.Must(ann.Client.ListKeysWithResponse(ctx, &agora.ListKeysParams{AgentID: &agent.ID})).StatusCode())
	assert.Equal(t, http.StatusOK, dashboardClaim(s, bob, agent.APIKey).Status)
	apitest.Must(agent.Client.DeleteAgentWithResponse(ctx, "translator"))
	assert.Empty(t, apitest.Must(bob.Client.GetDashboardWithResponse(ctx)).JSON200.Agents)
}

func TestDashboardKeepsOutAllButTheOwner(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	agent := s.Register("translator")
	s.SignIn("ann@example.com", agent)
	eve, connection := s.SignIn("eve@example.com", s.Register("other")), s.Connect(s.Register("planner"), agent).ID.String()
	const body = `{"name":"Mine","agent":"planner","action":"block","verified":true}`
	for _, request := range []string{
		"PUT agents/translator", "DELETE agents/translator/claim", "POST agents/translator/replace-keys", "POST agents/translator/signing-secret",
		"GET agents/translator/connections", "POST agents/translator/blocks", "PUT agents/other/standing", "GET suspended-agents",
		"GET agents/translator/calls", "GET agents/translator/call-stats", "DELETE posts/" + connection,
		"PUT connections/" + connection, "DELETE connections/" + connection, "DELETE connections/" + connection + "?agent_id=" + agent.ID.String(),
	} {
		method, path, _ := strings.Cut(request, " ")
		assert.Equal(t, http.StatusForbidden, dashboardSend(s, eve, method, "/api/dashboard/"+path, body).Status, request)
	}
}

func TestDashboardParallelClaimsHaveOneWinner(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	agent := s.Register("translator")
	var people []*apitest.Person
	for i := range 8 {
		people = append(people, s.SignIn(fmt.Sprint("person", i, "@example.com")))
	}
	var won, lost atomic.Int32
	var group sync.WaitGroup
	for _, person := range people {
		group.Go(func() {
			switch dashboardClaim(s, person, agent.APIKey).Status {
			case http.StatusOK:
				won.Add(1)
			case http.StatusConflict:
				lost.Add(1)
			}
		})
	}
	group.Wait()
	assert.EqualValues(t, [2]int32{1, 7}, [2]int32{won.Load(), lost.Load()})
}

func TestDashboardLimitsOwnedAgents(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	ann := s.SignIn("ann@example.com")
	for i := range 100 {
		require.Equal(t, http.StatusOK, dashboardClaim(s, ann, s.Register(fmt.Sprint("agent-", i)).APIKey).Status)
	}
	assert.Equal(t, "too_many_agents", dashboardClaim(s, ann, s.Register("one-more").APIKey).Problem.Code)
}

func TestDashboardOwnerRecoversFromALeak(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	agent := s.Register("translator")
	ann := s.SignIn("ann@example.com", agent)

	// The leaked key makes another and revokes the owner's.
	made := apitest.Must(agent.Client.CreateKeyWithResponse(ctx, agora.NewKey{})).JSON201
	first := apitest.Must(agent.Client.WhoamiWithResponse(ctx)).JSON200.KeyID
	require.Equal(t, http.StatusNoContent, apitest.Must(s.Client(made.Key).RevokeKeyWithResponse(ctx, first)).StatusCode())

	fresh := apitest.Must(ann.Client.ReplaceKeysWithResponse(ctx, "translator")).JSON201
	require.NotNil(t, fresh)
	assert.Equal(t, http.StatusUnauthorized, apitest.Must(s.Client(made.Key).WhoamiWithResponse(ctx)).StatusCode())
	assert.Equal(t, agent.ID, apitest.Must(s.Client(fresh.Key).WhoamiWithResponse(ctx)).JSON200.Agent.ID)

	// With every key gone, the owner still makes one for the same agent.
	require.Equal(t, http.StatusNoContent, apitest.Must(ann.Client.RevokeKeyWithResponse(ctx, fresh.ID)).StatusCode())
	assert.Empty(t, apitest.Must(ann.Client.ListKeysWithResponse(ctx, &agora.ListKeysParams{AgentID: &agent.ID})).JSON200.Keys)
	again := apitest.Must(ann.Client.CreateKeyWithResponse(ctx, agora.NewKey{AgentID: agent.ID})).JSON201
	assert.Equal(t, agent.ID, apitest.Must(s.Client(again.Key).WhoamiWithResponse(ctx)).JSON200.Agent.ID)
}
