package wire

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-faster/jx"
	"github.com/segmentio/asm/utf8"

	"github.com/agora/agora/internal/fault"
)

const maxReferences = 100

// Request is what the relay reads of a call.
type Request struct {
	ID        []byte // as it was written, inside the body
	Method    *Method
	ParamIDs  []string // params.id: a task's, but a push configuration's if there is also a taskId
	Tasks     []string // every other task that it names
	Contexts  []string
	PageToken []string
	WantsPush bool
}

var (
	envelopeFields      = fields{{"id"}, {"method"}, {"params"}}
	messageFields       = fields{{"taskId", "task_id"}, {"contextId", "context_id"}, {"referenceTaskIds", "reference_task_ids"}}
	configurationFields = fields{{"pushNotificationConfig", "push_notification_config"}, {"taskPushNotificationConfig", "task_push_notification_config"}}
	paramsFields        = fields{
		{"message"}, {"id"}, {"configuration"}, {"taskId", "task_id"}, {"contextId", "context_id"}, {"sessionId", "session_id"},
		{"pageToken", "page_token"}, {"pushNotification", "push_notification"},
	}
)

const example = `Send one JSON-RPC request, such as {"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"message":{"messageId":"1","role":"ROLE_USER","parts":[{"text":"Hello"}]}}} with the header A2A-Version: 1.0.`

// ByteOrderMark is what some editors put before a JSON file.
var ByteOrderMark = []byte("\uFEFF")

// ReadRequest reads a call, or says why the relay will not pass it on.
func ReadRequest(body []byte) (Request, error) {
	var r Request
	err := r.read(body)
	if err == nil {
		return r, nil
	}
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok {
		refusal = fault.Field("body", "is not valid JSON")
	}
	return r, refusal.WithHint("%s", example)
}

func (r *Request) read(body []byte) error {
	d := jx.GetDecoder()
	defer jx.PutDecoder(d)
	d.ResetBytes(body)
	switch next := d.Next(); {
	case !utf8.Valid(body):
		return fault.Field("body", "is not UTF-8")
	case next == jx.Array:
		return fault.Field("body", "is a batch, which the relay does not take")
	case next != jx.Object:
		return fault.Field("body", "is not a JSON object")
	}
	err := envelopeFields.readStrictly(d, "", func(name string) (err error) {
		switch name {
		case "id":
			r.ID, err = d.Raw()
			r.ID = bytes.TrimSpace(r.ID)
		case "method":
			err = r.readMethod(d)
		default:
			err = r.readParams(d)
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case !errors.Is(d.Skip(), io.EOF):
		return fault.Field("body", "is not valid JSON: more follows the first value")
	case r.Method == nil:
		return fault.Field("method", "is required")
	case len(r.Tasks) > maxReferences:
		return fault.Field("params.message.referenceTaskIds", "names more than %d tasks", maxReferences)
	}
	return nil
}

func (r *Request) readMethod(d *jx.Decoder) error {
	name, _ := d.StrBytes() // anything but a string is no method either
	if r.Method = methods[string(name)]; r.Method == nil {
		return fault.Field("method", "is not an A2A method").WithCode(fault.Invalid, "unknown_method")
	}
	return nil
}

func (r *Request) readParams(d *jx.Decoder) error {
	const path = "params."
	return paramsFields.readStrictly(d, path, func(name string) error {
		switch name {
		case "message":
			return r.readMessage(d)
		case "configuration":
			return configurationFields.readStrictly(d, "params.configuration.", func(string) error { return r.readPush(d) })
		case "pushNotification":
			return r.readPush(d)
		case "id":
			return appendID(&r.ParamIDs, d, path, name)
		case "taskId":
			return appendID(&r.Tasks, d, path, name)
		case "pageToken":
			return appendID(&r.PageToken, d, path, name)
		}
		return appendID(&r.Contexts, d, path, name)
	})
}

func (r *Request) readMessage(d *jx.Decoder) error {
	const path = "params.message."
	return messageFields.readStrictly(d, path, func(name string) error {
		switch {
		case name == "contextId":
			return appendID(&r.Contexts, d, path, name)
		case name == "taskId" || d.Next() != jx.Array:
			return appendID(&r.Tasks, d, path, name)
		}
		return d.Arr(func(d *jx.Decoder) error {
			if len(r.Tasks) > maxReferences {
				return d.Skip()
			}
			return appendID(&r.Tasks, d, path, name)
		})
	})
}

func (r *Request) readPush(d *jx.Decoder) error {
	r.WantsPush = r.WantsPush || d.Next() != jx.Null
	return d.Skip()
}
