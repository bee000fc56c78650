package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
)

// callAnswered makes a call, answers the task that it brings, and returns that task with the call's reply.
func (p inboxPair) callAnswered(method, params string, answers ...string) (agora.InboxTask, string) {
	reply := make(chan string, 1)
	go func() { reply <- p.call(p.caller, method, params).Body }()
	task := p.take()
	for _, answer := range answers {
		p.answer(task.ID, answer)
	}
	return task, <-reply
}

func TestInboxSpeaksA2A01(t *testing.T) {
	t.Parallel()
	p := newInboxPair(t)
	send := func(id, text string) string {
		return `{"id":"` + id + `","sessionId":"s-` + text + `","message":{"role":"user","parts":[{"type":"text","text":"` + text + `"}]}}`
	}
	type task struct {
		ID, SessionID string
		Status        struct {
			State   string
			Message json.RawMessage
		}
		Artifacts []struct{ Parts json.RawMessage }
	}
	read := func(reply string) task {
		var envelope struct{ Result task }
		require.NoError(t, json.Unmarshal([]byte(reply), &envelope), reply)
		return envelope.Result
	}

	first, reply := p.callAnswered("tasks/send", send("t-1", "hello"), `{"state":"input-required","text":"Who?"}`)
	asked := read(reply)
	assert.Equal(t, []string{"hello", "s-hello", "t-1", "s-hello", "input-required"}, []string{first.Text, first.ContextID, asked.ID, asked.SessionID, asked.Status.State})
	assert.JSONEq(t, `{"role":"agent","parts":[{"type":"text","text":"Who?"}]}`, string(asked.Status.Message))
	assert.Contains(t, p.call(p.Register("other"), "tasks/get", `{"id":"t-1"}`).Body, "-32001")

	second, reply := p.callAnswered("tasks/send", send("t-1", "me"), `{"text":"Hi"}`)
	assert.Equal(t, first.ID, second.ID)
	assert.JSONEq(t, `[{"type":"text","text":"Hi"}]`, string(read(reply).Artifacts[0].Parts))
	assert.Equal(t, read(reply), read(p.call(p.caller, "tasks/get", `{"id":"t-1"}`).Body))
	assert.Equal(t, read(reply), read(p.call(p.caller, "tasks/send", send("t-1", "hello")).Body), "a repeat gets the same task")
	assert.Contains(t, p.call(p.caller, "tasks/send", send("t-1", "else")).Body, "-32602")
	assert.Contains(t, p.call(p.caller, "tasks/cancel", `{"id":"t-1"}`).Body, "-32002")

	_, stream := p.callAnswered("tasks/sendSubscribe", send("t-2", "count"), `{"state":"working","chunk":1,"text":"one"}`, `{"state":"rejected"}`)
	assert.Equal(t, strings.Count(stream, "data:"), strings.Count(stream, `"id":"t-2"`))
	for _, want := range []string{`"parts":[{"text":"one","type":"text"}]`, `"state":"failed"`, `"final":true`} {
		assert.Contains(t, stream, want)
	}
	assert.NotContains(t, stream+reply, `"kind"`)

	for _, params := range []string{`null`, `{"id":"\u0000"}`, `{"message":{"parts":[null,1]}}`, `{"message":{"parts":"a"}}`} {
		assert.Regexp(t, `"code":-32(602|700)`, p.call(p.caller, "tasks/send", params).Body, params)
	}
}
