package agora

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// Answer is what an agent made of a [Question], in one shape for every version of A2A.
type Answer struct {
	// Agent is the slug or id by which the agent was called.
	Agent string `json:"agent"`
	// Text is the task's artifacts and then its status message, or the agent's message, each on a new line.
	// A data part is given as JSON, and a file as its name or URL in brackets.
	Text string `json:"text"`
	// State is completed for an answer that is a plain message. An agent with a URL may also say auth-required.
	State     TaskState `json:"state"`
	TaskID    string    `json:"task_id,omitempty"`
	ContextID string    `json:"context_id,omitempty"`
	// Result is the JSON-RPC result as the agent sent it.
	Result json.RawMessage `json:"result,omitempty"`
}

// Pending reports whether the agent has yet to finish the task or ask for more.
func (a *Answer) Pending() bool { return a.State == TaskSubmitted || a.State == TaskWorking }

// AgentError is a JSON-RPC error from the agent that was called.
type AgentError struct {
	Code    int             `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

const (
	invalidRequest      = -32600
	methodNotFound      = -32601
	invalidReply        = -32006
	versionNotSupported = -32009
)

func (e *AgentError) Error() string {
	return fmt.Sprintf("the agent answered with error %d: %s", e.Code, e.Message)
}

type rpcReply struct {
	Result json.RawMessage
	Error  *AgentError
}

// result is a task or a message of any version. 1.0 wraps it in a field that says which.
type result struct {
	Task, Message                    *result
	ID, TaskID, ContextID, SessionID string
	Parts                            []part
	Artifacts                        []struct{ Parts []part }
	Status                           *struct {
		State   string
		Message struct{ Parts []part }
	}
}

type part struct {
	Text          *string
	Data          json.RawMessage
	URL, Filename string
	File          struct{ URI, Name string }
}

func (p part) String() string {
	switch {
	case p.Text != nil:
		return *p.Text
	case p.Data != nil:
		return string(p.Data)
	}
	return "[file " + cmp.Or(p.URL, p.File.URI, p.Filename, p.File.Name, "with no name") + "]"
}

// joinChunks makes one part of each run of text, since a streaming agent adds a part for every few words.
func joinChunks(parts []part) (joined []part) {
	for len(parts) > 0 {
		var run strings.Builder
		next := parts[0]
		if next.Text == nil {
			parts = parts[1:]
		} else {
			for ; len(parts) > 0 && parts[0].Text != nil; parts = parts[1:] {
				run.WriteString(*parts[0].Text)
			}
			next.Text = new(run.String())
		}
		joined = append(joined, next)
	}
	return joined
}

func parseAnswer(agent string, body []byte) (*Answer, error) {
	notA2A := func() error {
		return &AgentError{Code: invalidReply, Message: fmt.Sprintf("its reply is not an A2A task or message: %.200q", body)}
	}
	var reply rpcReply
	if json.Unmarshal(body, &reply) != nil {
		return nil, notA2A()
	}
	if reply.Error != nil {
		return nil, reply.Error
	}
	var outer result
	if json.Unmarshal(reply.Result, &outer) != nil {
		return nil, notA2A()
	}
	r := cmp.Or(outer.Task, outer.Message, &outer)
	answer := &Answer{Agent: agent, State: TaskCompleted, TaskID: r.TaskID, ContextID: cmp.Or(r.ContextID, r.SessionID), Result: reply.Result}
	parts := r.Parts
	if r.Status != nil {
		answer.TaskID = r.ID
		answer.State = TaskState(strings.ReplaceAll(strings.ToLower(strings.TrimPrefix(r.Status.State, "TASK_STATE_")), "_", "-"))
		for _, artifact := range r.Artifacts {
			parts = append(parts, joinChunks(artifact.Parts)...)
		}
		parts = append(parts, r.Status.Message.Parts...)
	}
	if r.Status == nil && r.Parts == nil || r.Status != nil && (r.ID == "" || answer.State == "") {
		return nil, notA2A()
	}
	lines := make([]string, len(parts))
	for i, p := range parts {
		lines[i] = p.String()
	}
	answer.Text = strings.Join(lines, "\n")
	return answer, nil
}
