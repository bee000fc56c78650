package e2e

import (
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"
	"testing"
	"time"
	"uuid"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
)

// subscribe returns a function that gives a task's next event, or io.EOF.
func (p inboxPair) subscribe(id a2a.TaskID) func() (a2a.Event, error) {
	next, stop := iter.Pull2(p.sdk.SubscribeToTask(p.t.Context(), &a2a.SubscribeToTaskRequest{ID: id}))
	p.t.Cleanup(stop)
	return func() (a2a.Event, error) {
		if event, err, more := next(); more {
			return event, err
		}
		return nil, io.EOF
	}
}

func TestInboxStreamsEachStepAsItHappens(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	task := p.submit("count")
	next := p.subscribe(task.ID)
	status := func() a2a.TaskStatus { return apitest.Must(next()).(*a2a.TaskStatusUpdateEvent).Status }
	chunk := func() []any {
		update := apitest.Must(next()).(*a2a.TaskArtifactUpdateEvent)
		return []any{strings.Join(artifactWords(update.Artifact), " "), update.Append, update.LastChunk}
	}
	require.Equal(t, task, apitest.Must(next()))
	id := p.take().ID
	assert.Equal(t, a2a.TaskStateWorking, status().State)
	p.answer(id, `{"state":"working"}`)
	p.answer(id, `{"state":"working","text":"Thinking"}`)
	assert.Equal(t, "Thinking", status().Message.Parts[0].Text())
	p.answer(id, `{"state":"working","chunk":1,"text":"zero"}`)
	assert.Equal(t, []any{"zero", false, false}, chunk())

	p.answer(id, `{"state":"submitted"}`)
	assert.Equal(t, a2a.TaskStateSubmitted, status().State)
	p.take()
	assert.Equal(t, a2a.TaskStateWorking, status().State)
	for range 2 {
		assert.Equal(t, "working", p.answer(id, `{"state":"working","chunk":1,"text":"one"}`))
	}
	assert.Equal(t, []any{"one", false, false}, chunk(), "a new attempt replaces the result")
	p.answer(id, `{"text":"two"}`)
	assert.Equal(t, []any{"two", true, true}, chunk())
	assert.Equal(t, a2a.TaskStateCompleted, status().State)
	_, err := next()
	require.ErrorIs(t, err, io.EOF)

	assert.Equal(t, []string{"one", "two"}, artifactWords(p.get(task.ID).Artifacts...))
	_, err = p.subscribe(task.ID)()
	assert.ErrorIs(t, err, a2a.ErrUnsupportedOperation)
}

func TestInboxKeepsAQuietStreamOpen(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	apitest.Must(p.target.Client.UpdateAgentWithResponse(t.Context(), "target", agora.AgentUpdate{RelayTimeoutSeconds: 5}))
	unanswered := p.send(relayText("nobody home"))
	body := `{"jsonrpc":"2.0","id":1,"method":"message/stream","params":{"message":{"parts":[{"kind":"text","text":"hi"}]}}}`
	reply, err := apitest.HTTP(t, p.caller.APIKey).Do(apitest.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, p.target.RelayURL, strings.NewReader(body))))
	require.NoError(t, err)
	defer func() { _ = reply.Body.Close() }()
	for name, want := range map[string]string{"X-Accel-Buffering": "no", "Cache-Control": "no-cache", "X-LinkAgora-Delivery": "inbox", "X-RateLimit-Limit": "600"} {
		assert.Equal(t, want, reply.Header.Get(name), name)
	}
	for read, buffer := "", make([]byte, 1024); !strings.Contains(read, "\n\n: keep-alive\n\n"); {
		read += string(buffer[:apitest.Must(reply.Body.Read(buffer))])
	}

	assert.Equal(t, a2a.TaskStateSubmitted, (<-unanswered).Status.State, "a blocking call gives up at the relay timeout, and keeps its task")
	p.submit("hi")
	assert.Equal(t, []int{http.StatusOK, http.StatusGatewayTimeout}, loggedStatuses(t, p.target, 2))
}

func TestInboxKeepsTasksToTheirCaller(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	other, elsewhere := p.Register("other"), p.Register("elsewhere")
	p.Connect(other, p.target)
	task := p.submit("ask")
	p.answer(p.take().ID, `{"state":"input-required","text":"?"}`)

	const parts = `"parts":[{"kind":"text","text":"a"}]`
	for params, methods := range map[string][]string{
		`{"id":"TASK"}`: {"GetTask", "tasks/get", "CancelTask", "tasks/cancel", "SubscribeToTask", "tasks/resubscribe", "tasks/pushNotificationConfig/get"},
		`{"id":"none"}`: {"GetTask", "CancelTask"},
		`{"message":{"taskId":"TASK",` + parts + `}}`:             {"SendMessage", "message/send", "SendStreamingMessage", "message/stream"},
		`{"message":{"contextId":"CONTEXT",` + parts + `}}`:       {"SendMessage", "message/stream"},
		`{"message":{"referenceTaskIds":["TASK"],` + parts + `}}`: {"SendMessage"},
		`{"taskId":"TASK","url":"https://example.com"}`:           {"CreateTaskPushNotificationConfig"},
	} {
		for _, method := range methods {
			params := strings.NewReplacer("TASK", string(task.ID), "CONTEXT", task.ContextID).Replace(params)
			assert.Contains(t, p.call(other, method, params).Body, `"code":-32001`, "%s %s", method, params)
		}
	}
	assert.Empty(t, apitest.Must(relaySDK(t, other, p.target).ListTasks(t.Context(), &a2a.ListTasksRequest{ContextID: task.ContextID})).Tasks)
	_, err := relaySDK(t, p.caller, elsewhere).GetTask(t.Context(), &a2a.GetTaskRequest{ID: task.ID})
	require.ErrorIs(t, err, a2a.ErrTaskNotFound)

	assert.Equal(t, a2a.TaskStateInputRequired, p.get(task.ID).Status.State)
	assert.Contains(t, p.call(p.caller, "CreateTaskPushNotificationConfig", fmt.Sprintf(`{"taskId":%q}`, task.ID)).Body, `"code":-32003`)
	p.call(p.caller, "message/send", fmt.Sprintf(`{"configuration":{"blocking":false},"message":{"contextId":%q,"referenceTaskIds":[%q],%s}}`, task.ContextID, task.ID, parts))
	related := p.take()
	assert.Equal(t, []any{task.ContextID, []string{string(task.ID)}}, []any{related.ContextID, related.Message.ReferenceTaskIDs})
}

func TestInboxStoresARepeatedMessageOnce(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	request := relayText("nul \x00 and <tags>")
	var calls []<-chan *a2a.Task
	for range 6 {
		calls = append(calls, p.send(request))
	}
	task := p.take()
	assert.Equal(t, "nul \x00 and <tags>", task.Text)
	p.answer(task.ID, `{"text":"once"}`)
	for _, answered := range append(calls, p.send(request)) {
		assert.Equal(t, []string{"once"}, artifactWords((<-answered).Artifacts...))
	}
	assert.Empty(t, p.check(agora.CheckInboxParams{}).Tasks)

	params := fmt.Sprintf(`{"configuration":{"returnImmediately":true},"message":{"messageId":%q,"parts":[{"text":"other"}]}}`, request.Message.ID)
	assert.Contains(t, p.call(p.caller, "SendMessage", params).Body, `"code":-32602`)
	assert.Contains(t, p.call(p.Register("other"), "SendMessage", params).Body, "TASK_STATE_SUBMITTED", "each caller has its own ids")
}

func TestInboxCancelsExpiresAndPrunes(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t, func(config *app.Config) { config.InboxPerCaller, config.InboxPerAgent = 2, 3 })
	answered := p.send(relayText("cancel me"))
	id := p.take().ID
	for range 2 {
		assert.Equal(t, a2a.TaskStateCanceled, apitest.Must(p.sdk.CancelTask(t.Context(), &a2a.CancelTaskRequest{ID: a2a.TaskID(id.String())})).Status.State)
	}
	assert.Equal(t, a2a.TaskStateCanceled, (<-answered).Status.State)
	assert.Equal(t, "task_closed", p.answer(id, `{"state":"working"}`))

	stale, other := p.submit("one"), p.Register("other")
	p.submit("two")
	const another = `{"configuration":{"blocking":false},"message":{"parts":[{"kind":"text","text":"a"}]}}`
	assert.Equal(t, "inbox_full", p.call(p.caller, "message/stream", another).Problem.Code)
	assert.Equal(t, http.StatusOK, p.call(other, "message/send", another).Status)
	full := p.call(other, "message/send", another)
	assert.Equal(t, []any{http.StatusTooManyRequests, "30"}, []any{full.Status, full.Header.Get("Retry-After")})

	p.exec(`UPDATE inbox_tasks SET ends_at = now() - interval '1 minute'`)
	assert.Empty(t, p.check(agora.CheckInboxParams{}).Tasks)
	fresh := p.submit("there is room again")
	status := p.get(stale.ID).Status
	assert.Equal(t, a2a.TaskStateFailed, status.State)
	assert.Contains(t, status.Message.Parts[0].Text(), "expired")
	assert.Equal(t, "task_closed", p.answer(uuid.MustParse(string(stale.ID)), `{"text":"late"}`))
	_, err := p.sdk.CancelTask(t.Context(), &a2a.CancelTaskRequest{ID: stale.ID})
	require.ErrorIs(t, err, a2a.ErrTaskNotCancelable)

	p.Replica(func(config *app.Config) { config.InboxRetention = time.Second })
	p.exec(`DELETE FROM scheduled_jobs`)
	require.Eventually(t, func() bool {
		return apitest.Must(p.sdk.ListTasks(t.Context(), &a2a.ListTasksRequest{})).TotalSize == 1
	}, 20*time.Second, 100*time.Millisecond)
	assert.Equal(t, a2a.TaskStateSubmitted, p.get(fresh.ID).Status.State)
}

func TestInboxListsTasksLatestChangeFirst(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	first, second, third := p.submit("1"), p.submit("2"), p.submit("3")
	p.answer(p.take().ID, `{"text":"done"}`)
	list := func(request a2a.ListTasksRequest) *a2a.ListTasksResponse {
		return apitest.Must(p.sdk.ListTasks(t.Context(), &request))
	}
	page := list(a2a.ListTasksRequest{PageSize: 2, HistoryLength: new(0)})
	rest := list(a2a.ListTasksRequest{PageSize: 2, PageToken: page.NextPageToken})
	assert.Equal(t, []a2a.TaskID{first.ID, third.ID, second.ID}, []a2a.TaskID{page.Tasks[0].ID, page.Tasks[1].ID, rest.Tasks[0].ID})
	assert.Equal(t, []any{3, 3, ""}, []any{page.TotalSize, rest.TotalSize, rest.NextPageToken})
	assert.Empty(t, page.Tasks[0].Artifacts)
	assert.Empty(t, page.Tasks[0].History)
	assert.Equal(t, []*a2a.Task{p.get(first.ID)}, list(a2a.ListTasksRequest{Status: a2a.TaskStateCompleted, IncludeArtifacts: true}).Tasks)
	assert.Equal(t, []*a2a.Task{second}, list(a2a.ListTasksRequest{ContextID: second.ContextID}).Tasks)
	assert.Empty(t, list(a2a.ListTasksRequest{StatusTimestampAfter: new(time.Now().Add(time.Hour))}).Tasks)
}

func TestInboxRefusesBadCalls(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	task := p.submit("open")
	message := func(fields string) string { return `{"message":{"parts":[{"text":"a"}],` + fields + `}}` }
	for _, bad := range [][3]string{
		{"SendMessage", `{}`, "-32602"},
		{"message/stream", `{}`, "-32602"},
		{"SendMessage", `{"message":{"parts":[]}}`, "-32602"},
		{"SendMessage", `{"message":{"parts":[null]}}`, "-32602"},
		{"SendMessage", message(`"role":"ROLE_AGENT"`), "-32602"},
		{"SendMessage", message(`"messageId":"a\u0000"`), "-32602"},
		{"SendMessage", message(`"contextId":"` + strings.Repeat("c", 257) + `"`), "-32602"},
		{"SendMessage", message(`"contextId":"another","taskId":"` + string(task.ID) + `"`), "-32602"},
		{"SendMessage", message(`"taskId":"` + string(task.ID) + `"`), "-32004"},
		{"message/send", `{"configuration":{"pushNotificationConfig":{}}}`, "-32003"},
		{"tasks/sendSubscribe", `{"id":"t"}`, "-32602"},
		{"GetTask", `{"id":"` + string(task.ID) + `","historyLength":-1}`, "-32602"},
		{"ListTasks", `{"pageSize":101}`, "-32602"},
		{"ListTasks", `{"pageToken":"9000000000000000000_` + string(task.ID) + `"}`, "-32602"},
		{"ListTasks", `{"contextId":"\u0000"}`, "-32602"},
		{"GetExtendedAgentCard", `{}`, "-32004"},
	} {
		assert.Contains(t, p.call(p.caller, bad[0], bad[1]).Body, `"code":`+bad[2], "%s %s", bad[0], bad[1])
	}
	assert.Equal(t, "body_too_large", p.call(p.caller, "SendMessage", message(`"metadata":{"a":"`+strings.Repeat("a", 1<<20)+`"}`)).Problem.Code)
	assert.Len(t, p.check(agora.CheckInboxParams{}).Tasks, 1)
}
