package wire

import "bytes"

const maxHead = 512

// Replies is ReadReply for the events of one stream. Most SDKs start each event with the same bytes,
// and ReadReply looks no further than both ids, so a start that has given both need not be read again.
type Replies struct {
	head []byte // the start of an earlier reply, up to its ids
	ids  IDs    // what head alone gives, once it has come twice
}

// Read returns what ReadReply would.
func (r *Replies) Read(reply []byte) IDs {
	if len(r.head) > 0 && bytes.HasPrefix(reply, r.head) {
		if !r.ids.both() {
			r.ids = ReadReply(r.head)
		}
		if r.ids.both() {
			return r.ids
		}
	}
	ids := ReadReply(reply)
	if ids.both() {
		start := reply[:min(len(reply), maxHead)]
		past := func(id string) int { return bytes.LastIndex(start, []byte(id)) + len(id) + len(`"`) }
		r.head, r.ids = append(r.head[:0], start[:min(len(start), max(past(ids.Task), past(ids.Context)))]...), IDs{}
	}
	return ids
}
