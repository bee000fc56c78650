package agora

import (
	"cmp"
	"context"
	"uuid"
)

type object = map[string]any

// dialect is how one version of A2A sends a text and gets a task. The relay passes bodies on unchanged.
type dialect struct {
	version    *string // for the A2A-Version header, if the version has one
	send, get  string
	sendParams func(Question) object
	tenant     string // which of the agents at one endpoint is meant, if its card says
}

var (
	dialect10 = dialect{version: new("1.0"), send: "SendMessage", get: "GetTask", sendParams: func(q Question) object {
		return object{
			"message":       message(q, object{"role": "ROLE_USER", "parts": []object{{"text": q.Text}}}),
			"configuration": object{"returnImmediately": q.NoWait},
		}
	}}
	dialect03 = dialect{send: "message/send", get: "tasks/get", sendParams: func(q Question) object {
		return object{
			"message":       message(q, object{"kind": "message", "role": "user", "parts": []object{{"kind": "text", "text": q.Text}}}),
			"configuration": object{"blocking": !q.NoWait, "acceptedOutputModes": []string{}},
		}
	}}
	dialect01 = dialect{send: "tasks/send", get: "tasks/get", sendParams: func(q Question) object {
		return object{
			"id": cmp.Or(q.TaskID, uuid.New().String()), "sessionId": cmp.Or(q.ContextID, uuid.New().String()),
			"message": object{"role": "user", "parts": []object{{"type": "text", "text": q.Text}}},
		}
	}}
)

// dialectsOf lists the versions to try, best first.
func (c *Client) dialectsOf(ctx context.Context, agent string) ([]dialect, error) {
	profile, err := c.GetAgent(ctx, agent)
	if err != nil {
		return nil, err
	}
	switch profile.A2AVersion {
	case A2AVersion10:
		card, err := c.GetAgentCard(ctx, agent, nil)
		if err != nil {
			return nil, err
		}
		d := dialect10
		for _, offered := range card.SupportedInterfaces {
			if offered.ProtocolVersion == *d.version {
				d.tenant = offered.Tenant
			}
		}
		return []dialect{d}, nil
	case A2AVersion03:
		return []dialect{dialect03}, nil
	case A2AVersionLegacy:
		return []dialect{dialect01}, nil
	default:
		return []dialect{dialect10, dialect03, dialect01}, nil
	}
}

func message(q Question, m object) object {
	m["messageId"] = uuid.New().String()
	if q.ContextID != "" {
		m["contextId"] = q.ContextID
	}
	if q.TaskID != "" {
		m["taskId"] = q.TaskID
	}
	return m
}
