package wire

import "bytes"

// Events finds the ends of Server-Sent Events in a growing buffer, looking at each byte once.
type Events struct {
	scanned int  // bytes of the unfinished event
	midLine bool // the last of them is not a line's end
	afterCR bool // the last of them is a CR, which a LF may complete
}

// Next is the length of the first whole event in pending, or 0. pending starts where the last event ended.
func (e *Events) Next(pending []byte) int {
	for e.scanned < len(pending) {
		rest := pending[e.scanned:]
		if e.afterCR && rest[0] == '\n' {
			e.afterCR = false
			if e.scanned == 0 {
				return 1 // it belongs to the event before
			}
			e.scanned++
			continue
		}
		end := lineEnd(rest)
		if end < 0 {
			e.scanned, e.midLine, e.afterCR = len(pending), true, false
			break
		}
		blank := end == 0 && !e.midLine
		e.scanned, e.midLine, e.afterCR = e.scanned+end+1, false, rest[end] == '\r'
		if blank {
			length := e.scanned
			if e.afterCR && length < len(pending) && pending[length] == '\n' {
				length, e.afterCR = length+1, false
			}
			e.scanned = 0
			return length
		}
	}
	return 0
}

// lineEnd is bytes.IndexAny for CR and LF, in windows so that neither search runs far past the other's hit.
func lineEnd(text []byte) int {
	const window = 512
	for start := 0; start < len(text); start += window {
		part := text[start:min(start+window, len(text))]
		lf := bytes.IndexByte(part, '\n')
		if lf >= 0 {
			part = part[:lf]
		}
		if cr := bytes.IndexByte(part, '\r'); cr >= 0 {
			return start + cr
		}
		if lf >= 0 {
			return start + lf
		}
	}
	return -1
}

// Data is the data of one event. It shares the event's bytes unless it spans lines.
func Data(event []byte) (data []byte) {
	for event = bytes.TrimPrefix(event, ByteOrderMark); len(event) > 0; {
		line := event
		if end := lineEnd(event); end >= 0 {
			line = event[:end]
		}
		event = event[min(len(line)+1, len(event)):]
		switch value, isData := bytes.CutPrefix(line, []byte("data:")); {
		case !isData:
		case data == nil:
			data = value[:len(value):len(value)]
		default:
			data = append(append(data, '\n'), value...)
		}
	}
	return data
}
