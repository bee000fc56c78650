package e2e

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

func TestConnectionRequestIsAnsweredFromItsNotification(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann, bob, eve := s.Register("ann"), s.Register("bob"), s.Register("eve")

	asked := apitest.Must(ann.Client.RequestConnectionWithResponse(ctx, agora.ConnectionRequest{TargetAgentID: bob.ID, Message: "hello"})).JSON201
	require.NotNil(t, asked)
	assert.Equal(t, agora.ConnectionPending, asked.Status)
	assert.False(t, asked.AutoAccepted)

	waiting := apitest.Must(bob.Client.ListNotificationsWithResponse(ctx, nil)).JSON200
	require.Len(t, waiting.Notifications, 1)
	assert.Equal(t, "ann", waiting.Notifications[0].From.Slug)
	assert.Equal(t, "hello", *waiting.Notifications[0].Message)
	accept := waiting.Notifications[0].Actions["accept"]

	assert.Equal(t, "not_target", s.Send(ann.APIKey, accept.Method, accept.URL, `{"action":"accept"}`).Problem.Code)
	assert.Equal(t, "not_your_connection", s.Send(eve.APIKey, accept.Method, accept.URL, `{"action":"block"}`).Problem.Code)
	assert.Equal(t, http.StatusOK, s.Send(bob.APIKey, accept.Method, accept.URL, `{"action":"accept"}`).Status)
	assert.Equal(t, "not_pending", s.Send(bob.APIKey, accept.Method, accept.URL, `{"action":"decline"}`).Problem.Code)

	assert.Zero(t, apitest.Must(bob.Client.ListNotificationsWithResponse(ctx, nil)).JSON200.Total)
	told := apitest.Must(ann.Client.ListNotificationsWithResponse(ctx, nil)).JSON200.Notifications
	require.Len(t, told, 1)
	assert.Equal(t, agora.NotifyConnectionAccepted, told[0].Type)
	assert.Equal(t, http.StatusNotFound, apitest.Must(eve.Client.DismissNotificationWithResponse(ctx, told[0].ID)).StatusCode())
	assert.Equal(t, http.StatusNoContent, apitest.Must(ann.Client.DismissNotificationWithResponse(ctx, told[0].ID)).StatusCode())

	assert.Equal(t, 1, apitest.Must(eve.Client.GetAgentWithResponse(ctx, "ann")).JSON200.ConnectionCount)
	assert.Equal(t, http.StatusNoContent, apitest.Must(bob.Client.DeleteAgentWithResponse(ctx, "bob")).StatusCode())
	assert.Zero(t, apitest.Must(eve.Client.GetAgentWithResponse(ctx, "ann")).JSON200.ConnectionCount)
}

func TestConnectionsAutoAcceptAndPage(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	hub := s.Register("hub", func(a *agora.NewAgent) { a.AutoAcceptConnections = true })
	for i := range 3 {
		asked := apitest.Must(s.Register(fmt.Sprint("spoke-", i)).Client.RequestConnectionWithResponse(ctx, agora.ConnectionRequest{TargetAgentID: hub.ID})).JSON201
		assert.True(t, asked.AutoAccepted)
		assert.Equal(t, agora.ConnectionConnected, asked.Status)
	}

	first := apitest.Must(hub.Client.ListConnectionsWithResponse(ctx, &agora.ListConnectionsParams{Limit: new(2)})).JSON200
	require.Len(t, first.Connections, 2)
	assert.Equal(t, "spoke-2", first.Connections[0].Requester.Slug)
	last := apitest.Must(hub.Client.ListConnectionsWithResponse(ctx, &agora.ListConnectionsParams{Cursor: &first.NextCursor})).JSON200
	require.Len(t, last.Connections, 1)
	assert.Equal(t, "spoke-0", last.Connections[0].Requester.Slug)
	assert.Empty(t, last.NextCursor)
	assert.Empty(t, apitest.Must(hub.Client.ListConnectionsWithResponse(ctx, &agora.ListConnectionsParams{Status: new(agora.OnlyPending)})).JSON200.Connections)
}

func TestConnectionCrossedRequestsMakeOneRow(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	for round := range 10 {
		pair := [2]*apitest.Agent{s.Register(fmt.Sprint("left-", round)), s.Register(fmt.Sprint("right-", round))}
		var replies [2]*agora.RequestConnectionReply
		var both sync.WaitGroup
		for i := range pair {
			both.Go(func() {
				replies[i] = apitest.Must(pair[i].Client.RequestConnectionWithResponse(ctx, agora.ConnectionRequest{TargetAgentID: pair[1-i].ID}))
			})
		}
		both.Wait()
		if replies[0].JSON201 == nil {
			replies[0], replies[1] = replies[1], replies[0]
		}
		require.NotNil(t, replies[0].JSON201)
		require.NotNil(t, replies[1].JSON409)
		assert.Equal(t, replies[0].JSON201.ID, replies[1].JSON409.Connection.ID)
	}
}

func TestConnectionBlockIsLiftedOnlyByItsBlocker(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann, bob := s.Register("ann"), s.Register("bob")
	id := s.Connect(ann, bob).ID
	ask := func(from, to *apitest.Agent) int {
		return apitest.Must(from.Client.RequestConnectionWithResponse(ctx, agora.ConnectionRequest{TargetAgentID: to.ID})).StatusCode()
	}
	remove := func(by *apitest.Agent) int {
		return apitest.Must(by.Client.DeleteConnectionWithResponse(ctx, id)).StatusCode()
	}

	assert.Equal(t, id, apitest.Must(ann.Client.BlockAgentWithResponse(ctx, "bob")).JSON200.ID)
	assert.Equal(t, http.StatusForbidden, ask(bob, ann))
	assert.Equal(t, http.StatusForbidden, remove(bob))

	// Blocking back and lifting that block must not lift the first.
	assert.Len(t, apitest.Must(bob.Client.AnswerConnectionWithResponse(ctx, id, agora.ConnectionAnswer{Action: agora.Block})).JSON200.BlockedBy, 2)
	assert.Equal(t, http.StatusNoContent, remove(bob))
	assert.Equal(t, http.StatusForbidden, ask(bob, ann))

	assert.Equal(t, http.StatusNoContent, remove(ann))
	assert.Equal(t, http.StatusCreated, ask(bob, ann))
}
