package chat

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/agora/agora/gen/api"
)

const pingFrame = ": ping\n\n"

// A frame is a new_message event as it goes on the wire, in both views.
type frame struct {
	index           int64
	parties         parties
	plain, redacted []byte
}

func frameOf(m message) frame {
	f := frame{index: m.plain.Index, parties: m.parties, plain: messageFrame(m.plain)}
	if m.parties.private {
		f.redacted = messageFrame(m.redacted())
	}
	return f
}

func framesOf(messages []message) []frame {
	frames := make([]frame, len(messages))
	for i, m := range messages {
		frames[i] = frameOf(m)
	}
	return frames
}

func messageFrame(m api.ChatMessage) []byte {
	const envelope = 400 // the usual size of all but the content
	return appendEvent(make([]byte, 0, envelope+len(m.Content)), string(api.EventNewMessage), m.Index, "message", &m)
}

func initialFrame(messages []api.ChatMessage) []byte {
	var last int64
	if len(messages) > 0 {
		last = messages[len(messages)-1].Index
	}
	return appendEvent(nil, string(api.EventInitial), last, "messages", messages)
}

func endedFrame(state api.SessionState) []byte {
	return appendEvent(nil, string(api.EventGameEnded), 0, "data", state)
}

// appendEvent puts the type first, where a reader can find it without parsing the rest. An id of 0 is left out.
func appendEvent(to []byte, name string, id int64, field string, value any) []byte {
	to = append(append(to, "event: "...), name...)
	if id > 0 {
		to = strconv.AppendInt(append(to, "\nid: "...), id, 10)
	}
	to = append(append(append(append(to, "\ndata: {\"type\":\""...), name...), `","`...), field...)
	out := bytes.NewBuffer(append(to, `":`...))
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // the values hold nothing that JSON cannot
	out.Truncate(out.Len() - len("\n"))
	return append(out.Bytes(), "}\n\n"...)
}

// withoutName drops a frame's event line.
func withoutName(frame []byte) []byte { return frame[bytes.IndexByte(frame, '\n')+1:] }
