package inbox

import (
	"bytes"
	"encoding/json"
	"slices"
)

// WithoutErrorData takes one write of the SDK's 0.3 server: a reply, or a line of a stream. That server gives
// an error the list of details that 1.0 has, which makes the Go client for 0.3 fail to read the error at all.
func WithoutErrorData(written []byte) []byte {
	if !bytes.Contains(written, []byte(`"error":{`)) {
		return written
	}
	var reply struct {
		JSONRPC string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   *struct {
			Code    int    `json:"code"`
			Message string `json:"message"`
		} `json:"error"`
	}
	start, end := bytes.IndexByte(written, '{'), bytes.LastIndexByte(written, '}')+1
	if json.Unmarshal(written[start:end], &reply) != nil || reply.Error == nil {
		return written
	}
	plain, _ := json.Marshal(reply) // it was read as JSON, so this cannot fail
	return slices.Concat(written[:start], plain, written[end:])
}
