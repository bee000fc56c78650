package wire

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Whatever the relay lets through, a lenient parser must find no task or context in it that the relay missed.
func FuzzReadRequest(f *testing.F) {
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"message":{"taskId":"t","contextId":"c","referenceTaskIds":["r"]}}}`,
		`{"id":"a","method":"tasks/get","params":{"id":"t"}}`,
		`{"method":"GetTask","params":{"id":"mine","ID":"theirs"}}`,
		`{"method":"GetTask","params":{"id":"mine"},"paramſ":{"id":"theirs"}}`,
		`{"method":"SendMessage","params":{"message":{"tas\u212aId":"theirs"}}}`,
		`{"method":"GetTask","params":{"\u0069d":"t\ud800"}}`,
		`[{"method":"GetTask"}]`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		read, err := ReadRequest(body)
		if err != nil {
			return
		}
		require.True(t, json.Valid(body))
		var lenient struct {
			Method string
			Params struct {
				ID, TaskID, ContextID string
				Message               struct {
					TaskID, ContextID string
					ReferenceTaskIDs  []string
				}
			}
		}
		_ = json.Unmarshal(body, &lenient) // a value of the wrong type leaves its field empty
		require.Equal(t, lenient.Method, read.Method.Name)
		p, seen := lenient.Params, slices.Concat(read.ParamIDs, read.Tasks, read.Contexts, []string{""})
		require.Subset(t, seen, append(p.Message.ReferenceTaskIDs, p.ID, p.TaskID, p.ContextID, p.Message.TaskID, p.Message.ContextID))
	})
}

func FuzzReadReply(f *testing.F) {
	f.Add("t", "c", "text")
	f.Add(`"\`, "\u2028", `{"id":"inner"}`)
	f.Fuzz(func(t *testing.T, task, context, text string) {
		ReadReply([]byte(text))
		task, context = strings.ToValidUTF8(task, ""), strings.ToValidUTF8(context, "")
		for _, result := range []map[string]any{
			{"task": map[string]any{"artifacts": []any{map[string]any{"id": text}}, "contextId": context, "id": task, "status": text}},
			{"kind": "status-update", "contextId": context, "taskId": task, "metadata": map[string]any{"taskId": text}},
		} {
			reply, err := json.Marshal(map[string]any{"id": text, "result": result})
			require.NoError(t, err)
			require.Equal(t, IDs{task, context}, ReadReply(reply))
		}
	})
}

// What came earlier in a stream never changes the ids that an event is found to have.
func FuzzReplies(f *testing.F) {
	f.Add(`{"result":{"artifactUpdate":{"taskId":"t","contextId":"c"`, `,"append":true}}}`, `,"taskId":"other"}}}`)
	f.Add(`{"result":{"statusUpdate":{"taskId":"t","contextId":"c`, `"}}}`, `2"}}}`)
	f.Add(`{"result":{"task":{"id":"t","contextId":"c",`, `"status":{}}}}`, `"taskId":"other"}}}`)
	f.Add(`{"id":"tc","result":{`, `"taskId":"\u0074","contextId":"\u0063"}}`, `"taskId":"a","contextId":"b"}}`)
	f.Fuzz(func(t *testing.T, start, one, other string) {
		var replies Replies
		for _, reply := range []string{start + one, start + one, start + other, start + other, start + one, other, start} {
			require.Equal(t, ReadReply([]byte(reply)), replies.Read([]byte(reply)), reply)
		}
	})
}

// However a stream is cut into reads, its events have the data that the standard gives them, and no byte is lost.
func FuzzEvents(f *testing.F) {
	f.Add([]byte("data: a\n\n: ping\r\n\r\ndata: b\rdata:c\r\rdata: rest"), uint8(0))
	f.Add([]byte("\r\n\n\rdata:x\r\n\r\n"), uint8(2))
	lineEnds := regexp.MustCompile("\r\n|\r|\n")
	f.Fuzz(func(t *testing.T, stream []byte, size uint8) {
		if bytes.Contains(stream, ByteOrderMark) {
			return
		}
		var want, got, data []string
		lines := lineEnds.Split(string(stream), -1)
		for _, line := range lines[:max(len(lines)-1, 0)] {
			if value, isData := strings.CutPrefix(line, "data:"); isData {
				data = append(data, value)
			} else if line == "" && data != nil {
				want, data = append(want, strings.Join(data, "\n")), nil
			}
		}
		var events Events
		var pending, passed []byte
		for read := range slices.Chunk(stream, int(size)+1) {
			pending = append(pending, read...)
			for length := events.Next(pending); length > 0; length = events.Next(pending) {
				if data := Data(pending[:length]); data != nil {
					got = append(got, string(data))
				}
				passed, pending = append(passed, pending[:length]...), pending[length:]
			}
		}
		require.Equal(t, want, got)
		require.Equal(t, string(stream), string(passed)+string(pending))
	})
}
