package wire

import (
	"bytes"

	"github.com/go-faster/jx"
)

// IDs is the task and the context that a reply is about. Either can be empty.
type IDs struct{ Task, Context string }

// ReadReply finds the ids in a JSON-RPC reply. Of a broken reply, it returns those that came before the fault.
func ReadReply(reply []byte) (ids IDs) {
	d := jx.GetDecoder()
	defer jx.PutDecoder(d)
	d.ResetBytes(bytes.TrimPrefix(reply, ByteOrderMark))
	_ = d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		if string(key) == "result" {
			return ids.read(d, true)
		}
		return d.Skip()
	})
	return ids
}

// ReadTask finds the ids of one task.
func ReadTask(task []byte) (ids IDs) {
	_ = ids.read(jx.DecodeBytes(task), false)
	return ids
}

// read takes a task, a message or an update. A2A 1.0 wraps these in a result, and earlier versions do not.
func (ids *IDs) read(d *jx.Decoder, mayWrap bool) error {
	if d.Next() != jx.Object {
		return d.Skip()
	}
	// A bare id is a task's only beside a status or an artifact.
	var id string
	var isTask bool
	err := d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		switch name := string(key); {
		case name == "status" || name == "artifact":
			isTask = true
		case d.Next() != jx.String:
			if mayWrap && isWrapper(name) {
				return ids.read(d, false)
			}
		case name == "id":
			id, err = d.Str()
			return err
		case name == "taskId" || name == "task_id":
			ids.Task, err = d.Str()
			return err
		case name == "contextId" || name == "context_id" || name == "sessionId":
			ids.Context, err = d.Str()
			return err
		}
		return d.Skip()
	})
	if isTask && id != "" {
		ids.Task = id
	}
	return err
}

func isWrapper(name string) bool {
	switch name {
	case "task", "message", "statusUpdate", "artifactUpdate", "status_update", "artifact_update":
		return true
	}
	return false
}
