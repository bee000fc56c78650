package wire

import (
	"bytes"

	"github.com/go-faster/jx"
)

// IDs is the task and the context that a reply is about. Either can be empty.
type IDs struct{ Task, Context string }

func (ids *IDs) both() bool { return ids.Task != "" && ids.Context != "" }

// ReadReply finds the ids in a JSON-RPC reply. Of a broken reply, it returns those that came before the fault.
func ReadReply(reply []byte) (ids IDs) {
	d := jx.GetDecoder()
	defer jx.PutDecoder(d)
	d.ResetBytes(bytes.TrimPrefix(reply, ByteOrderMark))
	members, err := d.ObjIter()
	for readOn := err == nil; readOn && members.Next(); {
		if string(members.Key()) == "result" {
			readOn = ids.read(d, true)
		} else {
			readOn = d.Skip() == nil
		}
	}
	return ids
}

// ReadTask finds the ids of one task.
func ReadTask(task []byte) (ids IDs) {
	ids.read(jx.DecodeBytes(task), false)
	return ids
}

// read takes a task, a message or an update. A2A 1.0 wraps these in a result, and earlier versions do not.
// It stops at a fault, and once it has both ids, since what follows them can be megabytes.
func (ids *IDs) read(d *jx.Decoder, mayWrap bool) (readOn bool) {
	if d.Next() != jx.Object {
		return d.Skip() == nil
	}
	// A bare id is a task's only beside a status or an artifact.
	var id string
	var isTask bool
	members, err := d.ObjIter()
	for err == nil && members.Next() {
		switch name, isText := string(members.Key()), d.Next() == jx.String; {
		case name == "status" || name == "artifact":
			isTask, err = true, d.Skip()
		case !isText && mayWrap && isWrapper(name):
			if !ids.read(d, false) {
				return false
			}
		case isText && name == "id":
			id, err = d.Str()
		case isText && (name == "taskId" || name == "task_id"):
			ids.Task, err = d.Str()
		case isText && (name == "contextId" || name == "context_id" || name == "sessionId"):
			ids.Context, err = d.Str()
		default:
			err = d.Skip()
		}
		if isTask && id != "" {
			ids.Task = id
		}
		if ids.both() {
			return false
		}
	}
	return err == nil && members.Err() == nil
}

func isWrapper(name string) bool {
	switch name {
	case "task", "message", "statusUpdate", "artifactUpdate", "status_update", "artifact_update":
		return true
	}
	return false
}
