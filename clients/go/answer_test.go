package agora

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var answers = map[string]Answer{
	`{"message":{"contextId":"c","parts":[{"text":"a"},{"text":"b"}]}}`: {State: TaskCompleted, ContextID: "c", Text: "a\nb"},
	`{"kind":"message","parts":[{"kind":"data","data":{"n":1}}]}`:       {State: TaskCompleted, Text: `{"n":1}`},
	`{"task":{"id":"t","status":{"state":"TASK_STATE_INPUT_REQUIRED","message":{"parts":[{"text":"Where?"}]}}}}`: {
		State: TaskInputRequired, TaskID: "t", Text: "Where?",
	},
	`{"id":"t","status":{"state":"TASK_STATE_COMPLETED"},"artifacts":[{"parts":[{"raw":"AA==","filename":"a.png"}]}]}`: {
		State: TaskCompleted, TaskID: "t", Text: "[file a.png]",
	},
	`{"id":"t","status":{"state":"completed"},"artifacts":[{"parts":[{"text":"a "},{"text":"b"},{"data":1},{"text":"c"}]},{"parts":[{"text":"d"}]}]}`: {
		State: TaskCompleted, TaskID: "t", Text: "a b\n1\nc\nd",
	},
	`{"id":"t","sessionId":"s","status":{"state":"working","message":null},"artifacts":null}`: {State: TaskWorking, TaskID: "t", ContextID: "s"},
}

func TestParseAnswer(t *testing.T) {
	for result, want := range answers {
		got, err := parseAnswer("", []byte(`{"result":`+result+`}`))
		require.NoError(t, err, result)
		want.Result = []byte(result)
		assert.Equal(t, &want, got)
	}
	for body, code := range map[string]int{
		`{"error":{"code":-32001,"message":"Task not found"}}`: -32001, `<html>`: invalidReply, `{}`: invalidReply,
		`{"result":null}`: invalidReply, `{"result":"hi"}`: invalidReply, `{"result":{"status":{"state":"working"}}}`: invalidReply,
	} {
		_, err := parseAnswer("", []byte(body))
		var failure *AgentError
		require.ErrorAs(t, err, &failure, body)
		assert.Equal(t, code, failure.Code, body)
	}
}

func FuzzParseAnswer(f *testing.F) {
	for result := range answers {
		f.Add([]byte(`{"result":` + result + `}`))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		if answer, err := parseAnswer("agent", body); err == nil {
			assert.NotEmpty(t, answer.State)
			assert.False(t, answer.Pending() && answer.TaskID == "", "a pending answer must name its task")
		}
	})
}
