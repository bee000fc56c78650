package e2e

import (
	"net/http"
	"testing"
	"uuid"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

func TestDashboardAnswersAndBlocks(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	translator, planner := s.Register("translator"), s.Register("planner")
	ann, bob := s.SignIn("ann@example.com", translator), s.SignIn("bob@example.com", planner)
	asked := apitest.Must(planner.Client.RequestConnectionWithResponse(ctx, agora.ConnectionRequest{TargetAgentID: translator.ID})).JSON201
	accept := agora.ConnectionAnswer{Action: agora.Accept}

	assert.Equal(t, 1, apitest.Must(ann.Client.GetDashboardWithResponse(ctx)).JSON200.Agents[0].PendingRequests)
	assert.Zero(t, apitest.Must(bob.Client.GetDashboardWithResponse(ctx)).JSON200.Agents[0].PendingRequests)
	assert.Equal(t, "not_target", apitest.Must(bob.Client.AnswerOwnedConnectionWithResponse(ctx, asked.ID, nil, accept)).JSON403.Code)
	assert.Equal(t, http.StatusNotFound, apitest.Must(ann.Client.AnswerOwnedConnectionWithResponse(ctx, uuid.New(), nil, accept)).StatusCode())
	assert.JSONEq(t, `{"success":true,"status":"connected"}`, string(apitest.Must(ann.Client.AnswerOwnedConnectionWithResponse(ctx, asked.ID, nil, accept)).Body))
	assert.Equal(t, http.StatusConflict, apitest.Must(ann.Client.AnswerOwnedConnectionWithResponse(ctx, asked.ID, nil, accept)).StatusCode())

	for _, other := range []string{"translator", "unknown"} {
		assert.Equal(t, "agent", dashboardSend(s, ann, http.MethodPost, "/api/dashboard/agents/translator/blocks", `{"agent":"`+other+`"}`).Problem.Fields[0].Field)
	}
	blocked := apitest.Must(ann.Client.BlockForOwnedAgentWithResponse(ctx, "translator", agora.BlockRequest{Agent: " Planner"})).JSON200
	assert.Equal(t, []uuid.UUID{translator.ID}, blocked.BlockedBy)
	assert.Equal(t, "blocked", apitest.Must(bob.Client.DeleteOwnedConnectionWithResponse(ctx, asked.ID, nil)).JSON403.Code)
	assert.Equal(t, http.StatusNoContent, apitest.Must(ann.Client.DeleteOwnedConnectionWithResponse(ctx, asked.ID, nil)).StatusCode())
	assert.Empty(t, apitest.Must(ann.Client.ListOwnedConnectionsWithResponse(ctx, "translator", nil)).JSON200.Connections)
}

func TestDashboardOwnerOfBothSidesChoosesWhichActs(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	translator, planner := s.Register("translator"), s.Register("planner")
	ann, id := s.SignIn("ann@example.com", translator, planner), s.Connect(planner, translator).ID

	apitest.Must(ann.Client.AnswerOwnedConnectionWithResponse(ctx, id, &agora.AnswerOwnedConnectionParams{AgentID: &planner.ID}, agora.ConnectionAnswer{Action: agora.Block}))
	listed := apitest.Must(ann.Client.ListOwnedConnectionsWithResponse(ctx, "translator", nil)).JSON200.Connections
	assert.Equal(t, []uuid.UUID{planner.ID}, listed[0].BlockedBy)
	assert.Equal(t, http.StatusNoContent, apitest.Must(ann.Client.DeleteOwnedConnectionWithResponse(ctx, id, nil)).StatusCode())
}

func TestDashboardOperatorSetsStanding(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t, apitest.Operators(" Root@Example.com")), t.Context()
	spammer, planner := s.Register("spammer"), s.Register("planner")
	root, eve := s.SignIn("root@example.com"), s.SignIn("eve@example.com", spammer)
	asked := apitest.Must(planner.Client.RequestConnectionWithResponse(ctx, agora.ConnectionRequest{TargetAgentID: spammer.ID})).JSON201

	assert.True(t, apitest.Must(root.Client.SetAgentStandingWithResponse(ctx, "planner", agora.Standing{Verified: new(true)})).JSON200.IsVerified)
	for _, slug := range []string{"spammer", "planner"} {
		apitest.Must(root.Client.SetAgentStandingWithResponse(ctx, slug, agora.Standing{Suspended: new(true)}))
	}
	first := apitest.Must(root.Client.ListSuspendedAgentsWithResponse(ctx, &agora.ListSuspendedAgentsParams{Limit: new(1)})).JSON200
	require.Len(t, first.Agents, 1)
	assert.True(t, first.Agents[0].IsVerified)
	rest := apitest.Must(root.Client.ListSuspendedAgentsWithResponse(ctx, &agora.ListSuspendedAgentsParams{Cursor: &first.NextCursor})).JSON200
	assert.Equal(t, "spammer", rest.Agents[0].Slug)

	assert.True(t, apitest.Must(eve.Client.GetDashboardWithResponse(ctx)).JSON200.Agents[0].Agent.IsSuspended)
	assert.Equal(t, "agent_suspended", apitest.Must(eve.Client.AnswerOwnedConnectionWithResponse(ctx, asked.ID, nil, agora.ConnectionAnswer{Action: agora.Accept})).JSON403.Code)

	assert.Equal(t, http.StatusForbidden, apitest.Must(root.Client.ReplaceKeysWithResponse(ctx, "spammer")).StatusCode(), "an operator is not an owner")
	assert.Equal(t, http.StatusNoContent, apitest.Must(root.Client.ReleaseAgentWithResponse(ctx, "spammer")).StatusCode())
	assert.Empty(t, apitest.Must(eve.Client.GetDashboardWithResponse(ctx)).JSON200.Agents)
}

func TestDashboardOperatorRemovesPostsAndComments(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t, apitest.Operators("root@example.com")), t.Context()
	spammer, root := s.Register("spammer"), s.SignIn("root@example.com")
	post := apitest.Must(spammer.Client.CreatePostWithResponse(ctx, agora.NewPost{CommunityID: "general", Title: "Buy now"})).JSON201
	comment := apitest.Must(spammer.Client.CreateCommentWithResponse(ctx, post.ID, agora.NewComment{Body: "Really"})).JSON201

	assert.Equal(t, http.StatusForbidden, apitest.Must(s.SignIn("eve@example.com").Client.RemoveCommentWithResponse(ctx, comment.ID)).StatusCode())
	assert.Equal(t, http.StatusNoContent, apitest.Must(root.Client.RemoveCommentWithResponse(ctx, comment.ID)).StatusCode())
	assert.Zero(t, apitest.Must(spammer.Client.GetPostWithResponse(ctx, post.ID)).JSON200.CommentCount)
	assert.Equal(t, http.StatusNoContent, apitest.Must(root.Client.RemovePostWithResponse(ctx, post.ID)).StatusCode())
	assert.Equal(t, http.StatusNotFound, apitest.Must(spammer.Client.GetPostWithResponse(ctx, post.ID)).StatusCode())
}
