package inbox

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/jackc/pgx/v5"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/relay/wire"
)

// A2A 0.1 is translated to and from 0.3, around the SDK's server. Its caller chooses a task's id, which
// becomes the id of the first message. The two versions share their other methods, so that id tells them apart.

type object = map[string]any

var sendsOfV01 = map[string]string{"tasks/send": "message/send", "tasks/sendSubscribe": "message/stream"}

// fromV01 returns the call's body in 0.3. If it was in 0.1, it notes the id that the caller knows the task by.
func (e *exchange) fromV01(ctx context.Context) ([]byte, error) {
	method, sends := sendsOfV01[e.Method.Name]
	if !sends && e.Method.Action != wire.UseTask {
		return e.Body, nil
	}
	call := readObject(e.Body)
	params := asObject(call["params"])
	id, _ := params["id"].(string)
	if id == "" && sends {
		id = string(a2a.NewTaskID())
	}
	firstID := fmt.Sprintf("v01-%x", sha256.Sum256([]byte(id)))
	task, err := e.Store.InboxTaskGetByMessage(ctx, db.InboxTaskGetByMessageParams{CallerID: e.CallerID, AgentID: e.Target.ID, MessageID: firstID})
	switch unknown := errors.Is(err, pgx.ErrNoRows); {
	case unknown && !sends:
		return e.Body, nil
	case !unknown && err != nil:
		return nil, err
	}
	e.chosenID, params["id"] = id, task.ID
	if sends {
		given := asObject(params["message"])
		renameTags(given, "type", "kind")
		message := object{"role": given["role"], "parts": given["parts"], "metadata": given["metadata"]}
		if task.State == api.TaskInputRequired {
			message["taskId"] = task.ID
		} else {
			message["messageId"], message["contextId"] = firstID, params["sessionId"]
		}
		call["method"], call["params"] = method, object{
			"message": message, "metadata": params["metadata"], "configuration": object{"blocking": true, "historyLength": params["historyLength"]},
		}
	}
	return json.Marshal(call)
}

// toV01 takes one write of the SDK's 0.3 server: a reply, or a line of a stream.
func toV01(written []byte, taskID string) []byte {
	start, end := bytes.IndexByte(written, '{'), bytes.LastIndexByte(written, '}')+1
	if start < 0 {
		return written
	}
	reply := readObject(written[start:end])
	result, ok := reply["result"].(object)
	if !ok {
		return written
	}
	result["id"], result["sessionId"] = taskID, result["contextId"]
	status := asObject(result["status"])
	if status["state"] == string(api.TaskRejected) {
		status["state"] = api.TaskFailed // 0.1 has no such state
	}
	artifact := asObject(result["artifact"])
	artifact["append"], artifact["lastChunk"] = result["append"], result["lastChunk"]
	for _, holder := range slices.Concat([]any{result, artifact, status["message"]}, asList(result["history"]), asList(result["artifacts"])) {
		renameTags(asObject(holder), "kind", "type")
		for _, later := range []string{"kind", "taskId", "contextId", "messageId"} {
			delete(asObject(holder), later)
		}
	}
	older, _ := json.Marshal(reply) // it was read as JSON, so this cannot fail
	return slices.Concat(written[:start], older, written[end:])
}

// renameTags renames the field that says what each part of a message or an artifact is.
func renameTags(holder object, from, to string) {
	for _, item := range asList(holder["parts"]) {
		if part := asObject(item); part[from] != nil {
			part[to] = part[from]
			delete(part, from)
		}
	}
}

// readObject takes JSON that has been checked, and keeps its numbers exact.
func readObject(text []byte) (read object) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&read)
	return read
}

// asObject gives an empty object for any other value, and leaves it to the SDK to miss what that lacks.
func asObject(value any) object {
	if o, ok := value.(object); ok {
		return o
	}
	return object{}
}

func asList(value any) []any {
	list, _ := value.([]any)
	return list
}
