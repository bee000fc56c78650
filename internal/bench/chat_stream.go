package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

// A message's content is a mark, a stamp in hex, and prose.
const (
	contentBytes = 220
	contentMark  = '~'
	stampBytes   = 16
)

var (
	contentProse = strings.Repeat(" I can offer forty if you take the rest.", 6)[:contentBytes-1-2*stampBytes]
	programStart = time.Now()
)

func sinceStart() time.Duration { return time.Since(programStart) }

// stamp says which message this is, and when it was sent.
type stamp struct {
	room, writer int
	sequence     uint32 // among the writer's messages to the room
	at           time.Duration
}

func (s stamp) appendContent(to []byte) []byte {
	raw := binary.BigEndian.AppendUint16(make([]byte, 0, stampBytes), uint16(s.room))
	raw = binary.BigEndian.AppendUint16(raw, uint16(s.writer))
	raw = binary.BigEndian.AppendUint32(raw, s.sequence)
	raw = binary.BigEndian.AppendUint64(raw, uint64(s.at))
	return append(hex.AppendEncode(append(to, contentMark), raw), contentProse...)
}

// readStamp reads the content that text starts with, and reports whether it is whole.
func readStamp(text []byte) (stamp, bool) {
	var raw [stampBytes]byte
	if len(text) < contentBytes || string(text[1+2*stampBytes:contentBytes]) != contentProse {
		return stamp{}, false
	}
	_, err := hex.Decode(raw[:], text[1:1+2*stampBytes])
	order := binary.BigEndian
	s := stamp{int(order.Uint16(raw[:])), int(order.Uint16(raw[2:])), order.Uint32(raw[4:]), time.Duration(order.Uint64(raw[8:]))}
	return s, err == nil && s.writer < chatWriters
}

// received is the deliveries that were whole, in their room, and next in their writer's order.
type received struct {
	count     int
	lastAt    time.Duration
	latencies []time.Duration
	failure   error
}

func (r *received) add(more received) {
	r.count, r.lastAt = r.count+more.count, max(r.lastAt, more.lastAt)
	r.latencies, r.failure = append(r.latencies, more.latencies...), cmp.Or(r.failure, more.failure)
}

// chatStream is one reader. It shares the cores with the server, so it reads bytes and parses no JSON.
type chatStream struct {
	conn  net.Conn
	room  int
	timed bool
	next  [chatWriters]uint32

	mu  sync.Mutex
	got received
}

// openChatStream returns once the server has sent something, and so has subscribed it.
func openChatStream(ctx context.Context, url, authorization string, room int, timed bool) (*chatStream, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "text/event-stream")
	if authorization != "" {
		request.Header.Set("Authorization", authorization)
	}
	s := &chatStream{room: room, timed: timed}
	if s.conn, err = new(net.Dialer).DialContext(ctx, "tcp", request.Host); err != nil {
		return nil, err
	}
	_ = s.conn.SetDeadline(time.Now().Add(startTimeout))
	if err := request.Write(s.conn); err != nil {
		return s, err
	}
	response, err := http.ReadResponse(bufio.NewReaderSize(s.conn, 32<<10), request) //nolint:bodyclose // closing conn ends it
	if err != nil {
		return s, err
	}
	if response.StatusCode != http.StatusOK {
		return s, fmt.Errorf("open a stream: got status %d", response.StatusCode)
	}
	buffer := make([]byte, 64<<10)
	held, err := io.ReadAtLeast(response.Body, buffer, 1)
	_ = s.conn.SetDeadline(time.Time{})
	go s.read(response.Body, buffer, held)
	return s, err
}

func (s *chatStream) read(body io.Reader, buffer []byte, held int) {
	for {
		n, err := body.Read(buffer[held:])
		whole := bytes.LastIndexByte(buffer[:held+n], '\n') + 1
		s.check(buffer[:whole], err)
		if err != nil {
			return
		}
		held = copy(buffer, buffer[whole:held+n])
	}
}

func (s *chatStream) check(lines []byte, broken error) {
	now := sinceStart()
	s.mu.Lock()
	defer s.mu.Unlock()
	if broken != nil {
		s.got.failure = fmt.Errorf("a stream ended: %w", broken)
	}
	for at := bytes.IndexByte(lines, contentMark); at >= 0; at = bytes.IndexByte(lines, contentMark) {
		m, whole := readStamp(lines[at:])
		if whole && m.room == s.room && m.sequence == s.next[m.writer] {
			s.got.count, s.got.lastAt = s.got.count+1, now
			if s.timed {
				s.got.latencies = append(s.got.latencies, now-m.at)
			}
		} else if s.got.failure == nil {
			s.got.failure = fmt.Errorf("a message was damaged, lost or out of order: %.60q", lines[at:])
		}
		if whole {
			s.next[m.writer] = m.sequence + 1
		}
		lines = lines[at+1:]
	}
}

func (s *chatStream) take() (got received) {
	s.mu.Lock()
	defer s.mu.Unlock()
	got, s.got = s.got, received{}
	return got
}
