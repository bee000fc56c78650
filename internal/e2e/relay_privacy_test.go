package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/apitest"
)

func TestRelayKeepsTasksToTheirCaller(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	agent := a2asrv.NewJSONRPCHandler(apitest.EchoAgent())
	var reached atomic.Int32
	owner, target := relayTo(t, s.Site, func(w http.ResponseWriter, r *http.Request) { reached.Add(1); agent.ServeHTTP(w, r) })
	other := s.Register("other")
	s.Connect(other, target)
	client := relaySDK(t, owner, target)
	task := apitest.Must(client.SendMessage(ctx, relayText("ask"))).(*a2a.Task)

	for _, site := range []apitest.Site{s.Site, s.Replica().Site} {
		for _, attempt := range [][2]string{
			{"GetTask", `{"id":%[1]q}`}, {"tasks/get", `{"id":%[1]q}`}, {"CancelTask", `{"id":%[1]q}`}, {"tasks/cancel", `{"id":%[1]q}`},
			{"SubscribeToTask", `{"id":%[1]q}`}, {"tasks/resubscribe", `{"id":%[1]q}`}, {"GetTask", `{"id":"unknown%.0[1]s"}`},
			{"SendMessage", `{"message":{"taskId":%[1]q}}`}, {"message/stream", `{"message":{"task_id":%[1]q}}`},
			{"SendMessage", `{"message":{"contextId":%[2]q}}`}, {"SendMessage", `{"message":{"contextId":"urn:uuid:%[2]s"}}`},
			{"SendMessage", `{"message":{"referenceTaskIds":[%[1]q]}}`}, {"tasks/send", `{"id":%[1]q}`}, {"tasks/send", `{"id":"new","sessionId":%[2]q}`},
			{"CreateTaskPushNotificationConfig", `{"taskId":%[1]q,"id":"c"}`}, {"tasks/pushNotificationConfig/get", `{"id":%[1]q}`},
		} {
			body := fmt.Sprintf(`{"jsonrpc":"2.0","id":"r","method":"`+attempt[0]+`","params":`+attempt[1]+"}", task.ID, task.ContextID)
			assert.Contains(t, relayCall(site, other, body).Body, `"code":-32001`, body)
		}
	}
	_, err := relaySDK(t, other, target).GetTask(ctx, &a2a.GetTaskRequest{ID: task.ID})
	require.ErrorIs(t, err, a2a.ErrTaskNotFound)
	assert.Contains(t, relayCall(s.Site, owner, fmt.Sprintf(`{"method":"CreateTaskPushNotificationConfig","params":{"taskId":%q}}`, task.ID)).Body, "-32003")
	assert.Contains(t, relayCall(s.Site, owner, `{"method":"message/send","params":{"configuration":{"pushNotificationConfig":{}}}}`).Body, "-32003")
	assert.EqualValues(t, 1, reached.Load())

	followUp := relayText("go on")
	followUp.Message.TaskID, followUp.Message.ContextID = task.ID, task.ContextID
	assert.Equal(t, a2a.TaskStateCompleted, apitest.Must(client.SendMessage(ctx, followUp)).(*a2a.Task).Status.State)
	assert.Equal(t, task.ID, apitest.Must(client.GetTask(ctx, &a2a.GetTaskRequest{ID: task.ID})).ID)
}

func TestRelayListsOnlyOnesOwnTasks(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	ann, target := relayTo(t, s.Site, func(w http.ResponseWriter, r *http.Request) {
		var call struct {
			Method string
			Params struct {
				PageToken string
				Message   struct{ MessageID string }
			}
		}
		assert.NoError(t, json.Unmarshal(apitest.Must(io.ReadAll(r.Body)), &call))
		// This target gives a repeated message id the same task, whoever sends it.
		result := fmt.Sprintf(`{"task":{"id":%q,"status":{}}}`, call.Params.Message.MessageID)
		if call.Method == "ListTasks" {
			result = map[string]string{
				"":           `{"tasks":[{"id":"anns-1","status":{}},{"id":"bobs","status":{}}],"nextPageToken":"after-bobs","totalSize":3}`,
				"after-bobs": `{"tasks":[{"id":"anns-2","status":{}}],"nextPageToken":"","totalSize":3}`,
			}[call.Params.PageToken]
		}
		relayAnswer(`{"result":`+result+"}")(w, r)
	})
	bob := s.Register("bob")
	s.Connect(bob, target)
	send := func(from *apitest.Agent, id string) string {
		return relayCall(s.Site, from, fmt.Sprintf(`{"method":"SendMessage","params":{"message":{"messageId":%q}}}`, id)).Body
	}
	require.Contains(t, send(ann, "anns-1")+send(ann, "anns-2")+send(bob, "bobs"), "bobs")
	assert.Contains(t, send(bob, "anns-1"), "-32001")

	client := relaySDK(t, ann, target)
	first := apitest.Must(client.ListTasks(t.Context(), &a2a.ListTasksRequest{}))
	require.Len(t, first.Tasks, 1)
	assert.EqualValues(t, "anns-1", first.Tasks[0].ID)
	assert.Equal(t, 1, first.TotalSize)
	assert.NotContains(t, first.NextPageToken, "bobs")
	second := apitest.Must(client.ListTasks(t.Context(), &a2a.ListTasksRequest{PageToken: first.NextPageToken}))
	require.Len(t, second.Tasks, 1)
	assert.EqualValues(t, "anns-2", second.Tasks[0].ID)
	assert.Empty(t, second.NextPageToken)

	_, err := relaySDK(t, bob, target).ListTasks(t.Context(), &a2a.ListTasksRequest{PageToken: first.NextPageToken})
	assert.ErrorIs(t, err, a2a.ErrInvalidParams)
}
