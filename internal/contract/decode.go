package contract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-faster/jx"
)

// decode gives the value that encoding/json does with UseNumber.
func decode(body []byte) (any, Violations) {
	malformed := func(message string) Violations { return Violations{{In: "body", Rule: "syntax", Message: message}} }
	if !utf8.Valid(body) {
		return nil, malformed("is not UTF-8")
	}
	if value, ok := decodeInOnePass(body); ok {
		return value, nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(body, new(json.RawMessage))); ok {
		return nil, malformed(fmt.Sprintf("is not valid JSON: %v, at byte %d", syntax, syntax.Offset))
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	var decoded any
	_ = decoder.Decode(&decoded) // Unmarshal has accepted it
	return decoded, nil
}

// decodeInOnePass declines surrogate escapes, since jx loses the character after an unpaired one.
func decodeInOnePass(body []byte) (any, bool) {
	if bytes.Contains(body, []byte(`\ud`)) || bytes.Contains(body, []byte(`\uD`)) {
		return nil, false
	}
	d := jx.GetDecoder()
	defer jx.PutDecoder(d)
	d.ResetBytes(body)
	value, err := decodeValue(d)
	return value, err == nil && d.Skip() == io.EOF //nolint:errorlint // a wrapped EOF is a second value that ends early
}

func decodeValue(d *jx.Decoder) (any, error) {
	switch d.Next() {
	case jx.String:
		return d.Str()
	case jx.Number:
		raw, err := d.Raw()
		return json.Number(raw), err
	case jx.Bool:
		return d.Bool()
	case jx.Array:
		items := []any{}
		err := d.Arr(func(d *jx.Decoder) error {
			item, err := decodeValue(d)
			items = append(items, item)
			return err
		})
		return items, err
	case jx.Object:
		members := map[string]any{}
		err := d.Obj(func(d *jx.Decoder, key string) (err error) {
			members[key], err = decodeValue(d)
			return err
		})
		return members, err
	}
	return nil, d.Null()
}
