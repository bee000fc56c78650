package wire

import (
	"bytes"

	"github.com/go-faster/jx"

	"github.com/agora/agora/internal/fault"
)

// fields is the members of an object that the relay reads, each with its protobuf spelling if it has another.
type fields [][2]string

// match finds the field that some JSON parser could take key for, and reports whether key is a proper spelling.
func (fs fields) match(key []byte) (index int, proper bool) {
	for i, spellings := range fs {
		if string(key) == spellings[0] || string(key) == spellings[1] && len(key) > 0 {
			return i, true
		}
	}
	// Lenient parsers ignore case and separators, and those in C stop at a NUL.
	key, _, _ = bytes.Cut(key, []byte{0})
	var room [32]byte
	bare := room[:0]
	for _, b := range key {
		if b != '_' && b != '-' {
			bare = append(bare, b)
		}
	}
	for i, spellings := range fs {
		if bytes.EqualFold(bare, []byte(spellings[0])) {
			return i, false
		}
	}
	return -1, false
}

// readStrictly calls read for each of the fields that an object has. It refuses an object in which
// the target could see another value than the relay does. null counts as an empty object.
func (fs fields) readStrictly(d *jx.Decoder, path string, read func(name string) error) error {
	switch d.Next() {
	case jx.Null:
		return d.Null()
	case jx.Object:
	default:
		return fault.Field(path[:len(path)-1], "must be an object")
	}
	var seen uint
	return d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		i, proper := fs.match(key)
		switch {
		case i < 0:
			return d.Skip()
		case !proper:
			return fault.Field(path+fs[i][0], "must be spelled exactly so")
		case seen&(1<<i) != 0:
			return fault.Field(path+fs[i][0], "is given more than once")
		}
		seen |= 1 << i
		return read(fs[i][0])
	})
}

// appendID adds the next value to ids, unless it is null or empty.
func appendID(ids *[]string, d *jx.Decoder, path, name string) error {
	switch d.Next() {
	case jx.Null:
		return d.Null()
	case jx.String:
		id, err := d.Str()
		if id != "" {
			*ids = append(*ids, id)
		}
		return err
	}
	return fault.Field(path+name, "must be a string")
}
