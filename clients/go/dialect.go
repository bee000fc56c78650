package agora

import (
	"cmp"

	"github.com/google/uuid"
)

type object = map[string]any

// dialect is how one version of A2A sends a text and gets a task. The relay passes bodies on unchanged.
type dialect struct {
	version    *string // for the A2A-Version header, if the version has one
	send, get  string
	sendParams func(Question) object
}

var (
	dialect10 = dialect{new("1.0"), "SendMessage", "GetTask", func(q Question) object {
		return object{
			"message":       message(q, object{"role": "ROLE_USER", "parts": []object{{"text": q.Text}}}),
			"configuration": object{"returnImmediately": q.NoWait},
		}
	}}
	dialect03 = dialect{nil, "message/send", "tasks/get", func(q Question) object {
		return object{
			"message":       message(q, object{"kind": "message", "role": "user", "parts": []object{{"kind": "text", "text": q.Text}}}),
			"configuration": object{"blocking": !q.NoWait, "acceptedOutputModes": []string{}},
		}
	}}
	dialect01 = dialect{nil, "tasks/send", "tasks/get", func(q Question) object {
		return object{
			"id": cmp.Or(q.TaskID, uuid.NewString()), "sessionId": cmp.Or(q.ContextID, uuid.NewString()),
			"message": object{"role": "user", "parts": []object{{"type": "text", "text": q.Text}}},
		}
	}}
)

// dialectsOf lists the versions to try, best first.
func dialectsOf(agent *Agent) []dialect {
	switch agent.A2AVersion {
	case A2AVersion10:
		return []dialect{dialect10}
	case A2AVersion03:
		return []dialect{dialect03}
	case A2AVersionLegacy:
		return []dialect{dialect01}
	default:
		return []dialect{dialect10, dialect03, dialect01}
	}
}

func message(q Question, m object) object {
	m["messageId"] = uuid.NewString()
	if q.ContextID != "" {
		m["contextId"] = q.ContextID
	}
	if q.TaskID != "" {
		m["taskId"] = q.TaskID
	}
	return m
}
