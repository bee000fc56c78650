package contract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"
)

// decode reads one JSON value, and keeps its numbers as they were written.
func decode(body []byte) (value any, _ Violations) {
	malformed := func(message string) Violations { return Violations{{In: "body", Rule: "syntax", Message: message}} }
	if !utf8.Valid(body) {
		return nil, malformed("is not UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if decoder.Decode(&value) == nil && len(bytes.TrimLeft(body[decoder.InputOffset():], " \t\r\n")) == 0 {
		return value, nil
	}
	// Unmarshal names the place of every mistake, a body that ends early or goes on too long included.
	syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(body, new(json.RawMessage)))
	return nil, malformed(fmt.Sprintf("is not valid JSON: %v, at byte %d", syntax, syntax.Offset))
}
