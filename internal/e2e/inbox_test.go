package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"uuid"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
)

// inboxPair is "target", which uses the inbox, and a caller that is connected to it.
type inboxPair struct {
	*apitest.Server
	t              *testing.T
	caller, target *apitest.Agent
	sdk            *a2aclient.Client
}

func newInboxPair(t *testing.T, options ...func(*app.Config)) inboxPair {
	s := apitest.Start(t, options...)
	caller, target := s.Register("caller"), s.Register("target")
	s.Connect(caller, target)
	return inboxPair{s, t, caller, target, relaySDK(t, caller, target)}
}

// submit sends a message and does not wait for its answer.
func (p inboxPair) submit(text string) *a2a.Task {
	p.t.Helper()
	request := relayText(text)
	request.Config = &a2a.SendMessageConfig{ReturnImmediately: true}
	result, err := p.sdk.SendMessage(p.t.Context(), request)
	require.NoError(p.t, err)
	return result.(*a2a.Task)
}

// send makes a blocking call in the background.
func (p inboxPair) send(request *a2a.SendMessageRequest) <-chan *a2a.Task {
	answered, own := make(chan *a2a.Task, 1), *request // the SDK writes to a request
	go func() {
		result, err := p.sdk.SendMessage(p.t.Context(), &own)
		assert.NoError(p.t, err)
		task, _ := result.(*a2a.Task)
		answered <- task
	}()
	return answered
}

func (p inboxPair) get(id a2a.TaskID) *a2a.Task {
	return apitest.Must(p.sdk.GetTask(p.t.Context(), &a2a.GetTaskRequest{ID: id}))
}

func (p inboxPair) check(query agora.CheckInboxParams) *agora.Inbox {
	p.t.Helper()
	reply := apitest.Must(p.target.Client.CheckInboxWithResponse(p.t.Context(), &query))
	require.NotNil(p.t, reply.JSON200, "%s", reply.Body)
	return reply.JSON200
}

// take waits for one task.
func (p inboxPair) take() agora.InboxTask {
	p.t.Helper()
	tasks := p.check(agora.CheckInboxParams{Limit: new(1), Wait: new(20)}).Tasks
	require.Len(p.t, tasks, 1)
	return tasks[0]
}

// answer returns the state that an answer leaves its task in, or the code of its refusal.
func (p inboxPair) answer(id uuid.UUID, body string) string {
	p.t.Helper()
	reply := p.Send(p.target.APIKey, http.MethodPost, "/api/inbox/"+id.String(), body)
	if reply.Status != http.StatusOK {
		return reply.Problem.Code
	}
	var answered agora.AnsweredTask
	require.NoError(p.t, json.Unmarshal([]byte(reply.Body), &answered))
	return string(answered.Task.State)
}

func (p inboxPair) call(from *apitest.Agent, method, params string) apitest.Reply {
	p.t.Helper()
	return relayCall(p.Site, from, fmt.Sprintf(`{"jsonrpc":"2.0","id":"r","method":%q,"params":%s}`, method, params))
}

func (p inboxPair) exec(sql string) { apitest.Must(p.DB().Exec(p.t.Context(), sql)) }

func TestInboxCarriesABlockingCallAndItsFollowUp(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	request := relayText("translate this")
	request.Metadata = map[string]any{"tone": "formal"}
	answered := p.send(request)

	first := p.take()
	assert.Equal(t, "translate this", first.Text)
	assert.Equal(t, agora.InboxSender{ID: p.caller.ID, Slug: "caller", Name: "caller", Profile: p.URL + "/agents/caller"}, first.From)
	assert.Equal(t, agora.TrustConnected, first.TrustLevel)
	assert.Equal(t, request.Metadata, first.Metadata)
	assert.Equal(t, p.URL+"/api/inbox/"+first.ID.String(), first.Reply.URL)
	const question = `{"state":"input-required","text":"Into what?"}`
	require.Equal(t, "input-required", p.answer(first.ID, question))
	asked := <-answered
	require.Equal(t, a2a.TaskStateInputRequired, asked.Status.State)
	assert.Equal(t, "Into what?", asked.Status.Message.Parts[0].Text())
	assert.Equal(t, "task_awaits_input", p.answer(first.ID, `{"text":"too soon"}`))

	followUp := &a2a.SendMessageRequest{Message: a2a.NewMessageForTask(a2a.MessageRoleUser, asked, a2a.NewTextPart("French"))}
	followUp.Config = &a2a.SendMessageConfig{ReturnImmediately: true}
	require.Equal(t, a2a.TaskStateSubmitted, (<-p.send(followUp)).Status.State)
	assert.Equal(t, "submitted", p.answer(first.ID, question), "a repeated question is not asked again")
	followUp.Config = nil
	answered = p.send(followUp)

	second := p.take()
	assert.Equal(t, []any{first.ID, first.ContextID, "French", 2}, []any{second.ID, second.ContextID, second.Text, second.Attempt})
	require.Len(t, second.History, 2)
	assert.Equal(t, "ROLE_AGENT", second.History[1].Role)
	done := apitest.Must(p.target.Client.AnswerTaskWithResponse(t.Context(), second.ID, agora.TaskAnswer{
		Text: "traduire", Attempt: second.Attempt,
		Parts: agora.TaskParts{{Data: map[string]any{"sure": true}}, {Raw: []byte{0, 255}, Filename: "a.bin"}, {Data: false}},
	}))
	require.NotNil(t, done.JSON200, "%s", done.Body)
	task := <-answered
	assert.Equal(t, a2a.TaskStateCompleted, task.Status.State)
	assert.Len(t, task.History, 3)
	assert.Equal(t, a2a.ContentParts{
		a2a.NewTextPart("traduire"), a2a.NewDataPart(map[string]any{"sure": true}), {Content: a2a.Raw{0, 255}, Filename: "a.bin"}, a2a.NewDataPart(false),
	}, task.Artifacts[0].Parts)
	assert.Equal(t, task, p.get(task.ID))
}
