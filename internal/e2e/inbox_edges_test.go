package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
)

func TestInboxLimitsHoldUnderSimultaneousSends(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t, func(config *app.Config) { config.InboxPerCaller = 3 })
	for range 5 {
		var sends sync.WaitGroup
		for range 24 {
			sends.Go(func() {
				p.call(p.caller, "SendMessage", `{"configuration":{"returnImmediately":true},"message":{"parts":[{"text":"a"}]}}`)
			})
		}
		sends.Wait()
		require.Equal(t, 3, apitest.Must(p.sdk.ListTasks(t.Context(), &a2a.ListTasksRequest{})).TotalSize)
		p.exec(`DELETE FROM inbox_tasks`)
	}
}

func TestInboxTasksOutliveAMoveToAURL(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	asked, unwanted := p.submit("ask"), p.submit("unwanted")
	id := p.take().ID
	p.answer(id, `{"state":"input-required","text":"?"}`)
	url := apitest.Target(t, a2asrv.NewJSONRPCHandler(apitest.EchoAgent()).ServeHTTP)
	require.NotNil(t, apitest.Must(p.target.Client.UpdateAgentWithResponse(t.Context(), "target", agora.AgentUpdate{URL: &url})).JSON200)

	canceled, err := p.sdk.CancelTask(t.Context(), &a2a.CancelTaskRequest{ID: unwanted.ID})
	require.NoError(t, err)
	assert.Equal(t, a2a.TaskStateCanceled, canceled.Status.State)
	answered := p.send(&a2a.SendMessageRequest{Message: a2a.NewMessageForTask(a2a.MessageRoleUser, asked, a2a.NewTextPart("more"))})
	p.answer(p.take().ID, `{"text":"done"}`)
	assert.Equal(t, []string{"done"}, artifactWords((<-answered).Artifacts...))
	assert.Equal(t, a2a.TaskStateCompleted, p.get(asked.ID).Status.State)

	assert.Contains(t, p.call(p.Register("other"), "GetTask", fmt.Sprintf(`{"id":%q}`, asked.ID)).Body, "-32001")
	referring := fmt.Sprintf(`{"configuration":{"returnImmediately":true},"message":{"referenceTaskIds":[%q],"parts":[{"text":"a"}]}}`, asked.ID)
	assert.Contains(t, p.call(p.caller, "SendMessage", referring).Body, "-32001", "the URL has not seen that task, and the inbox takes no new ones")
	assert.Equal(t, []string{"pushed"}, artifactWords((<-p.send(relayText("pushed"))).Artifacts...))
	assert.Empty(t, p.check(agora.CheckInboxParams{}).Tasks)
}

func TestInboxRefusesALateAnswerOfAFinishedAttempt(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	task := p.submit("ask")
	id := p.take().ID
	const question = `{"state":"input-required","text":"?","attempt":1}`
	p.answer(id, question)
	p.call(p.caller, "SendMessage", fmt.Sprintf(`{"configuration":{"returnImmediately":true},"message":{"taskId":%q,"parts":[{"text":"more"}]}}`, task.ID))
	assert.Equal(t, "submitted", p.answer(id, question))
	require.Equal(t, "lease_lost", p.answer(id, `{"state":"working","attempt":1}`), "a late heartbeat would hide the follow-up for a whole lease")
	require.Equal(t, "lease_lost", p.answer(id, `{"text":"without the follow-up","attempt":1}`))

	assert.Equal(t, "more", p.take().Text)
	for range 2 {
		assert.Equal(t, "submitted", p.answer(id, `{"state":"submitted","attempt":2}`))
	}
	assert.Equal(t, "lease_lost", p.answer(id, `{"state":"working","attempt":2}`))
	assert.Equal(t, 3, p.take().Attempt)
}

func nested(depth int) string {
	return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth)
}

// What one side can store, the other must be able to read, or one message would jam a whole inbox.
func TestInboxStoresNothingThatCannotBeReadBack(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	for _, part := range []string{
		`{"kind":"text","text":""}`, `{"kind":"data","data":null}`, `{"kind":"data"}`, `{"kind":"data","data":{}}`, `{"kind":"data","data":[null]}`,
		`{"kind":"file"}`, `{"kind":"file","file":{}}`, `{"kind":"file","file":null}`, `{"kind":"file","file":{"uri":""}}`, `{"kind":"file","file":{"bytes":""}}`,
		`{"kind":"file","file":{"bytes":"%"}}`, `{"raw":""}`, `{"url":"%"}`, `{"kind":"text","text":"a","metadata":{"\u0000":1e308}}`, `{}`, `null`,
		`{"kind":"data","data":{"value":null},"metadata":{"data_part_compat":true}}`, `{"kind":"data","data":{},"metadata":{"data_part_compat":true}}`,
		`{"kind":"data","data":` + nested(59) + `}`, `{"kind":"data","data":` + nested(9993) + `}`,
	} {
		for method, config := range map[string]string{"SendMessage": `{"returnImmediately":true}`, "message/send": `{"blocking":false}`} {
			what := fmt.Sprintf("%s %.80s", method, part)
			sent := p.call(p.caller, method, `{"configuration":`+config+`,"message":{"parts":[`+part+`]}}`)
			assert.Less(t, sent.Status, 500, what)
			assert.NotContains(t, sent.Body[:min(200, len(sent.Body))], "-32603", what)
			inbox, err := p.target.Client.CheckInboxWithResponse(t.Context(), &agora.CheckInboxParams{})
			if assert.NoError(t, err, what) && assert.NotNil(t, inbox.JSON200, what) {
				assert.Equal(t, strings.Contains(sent.Body, `"result"`), len(inbox.JSON200.Tasks) == 1, what)
			}
			p.exec(`DELETE FROM inbox_tasks`)
		}
		for _, state := range []string{"completed", "input-required"} {
			what, task := fmt.Sprintf("%s %.80s", state, part), p.submit("a")
			assert.Less(t, p.Send(p.target.APIKey, http.MethodPost, "/api/inbox/"+p.take().ID.String(), `{"state":"`+state+`","parts":[`+part+`]}`).Status, 500, what)
			for _, method := range []string{"GetTask", "tasks/get"} {
				got := p.call(p.caller, method, fmt.Sprintf(`{"id":%q}`, task.ID)).Body
				assert.Contains(t, got[:min(200, len(got))], `"result"`, what)
			}
		}
	}
	for _, params := range []string{`null`, `{"status":"\u0000"}`, `{"statusTimestampAfter":"0000-01-01T00:00:00Z"}`} {
		for _, method := range []string{"ListTasks", "GetTask", "tasks/get", "CancelTask", "tasks/cancel", "SendMessage", "message/send", "message/stream",
			"SubscribeToTask", "tasks/resubscribe", "tasks/list", "tasks/pushNotificationConfig/set", "CreateTaskPushNotificationConfig", "agent/getAuthenticatedExtendedCard"} {
			assert.Equal(t, http.StatusOK, p.call(p.caller, method, params).Status, "%s %s", method, params)
		}
	}
}
