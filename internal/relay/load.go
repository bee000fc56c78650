package relay

import (
	"io"
	"sync"
	"time"
	"uuid"

	"github.com/agora/agora/internal/fault"
)

// These keep one slow or huge agent from using up the gateway. Each replica counts its own.
const (
	maxCallsPerTarget = 1024
	maxBytesPerAgent  = 256 << 20
	maxBytesInAll     = 1 << 30
)

// Buffers come in sizes that grow fourfold, so that a large one is reused only for another large body.
const (
	smallestBuffer = 8 << 10
	bufferSizes    = 7 // up to 32 MiB
)

var (
	errTargetBusy  = fault.New(fault.Unavailable, "target_busy", "This agent already has %d calls in progress", maxCallsPerTarget).WithRetry(time.Second)
	errNoRoom      = fault.New(fault.Unavailable, "gateway_busy", "Too many large bodies are in transit").WithRetry(time.Second)
	errReplyTooBig = fault.New(fault.BadGateway, "reply_too_large", "The agent's reply is larger than the limit of %d MiB", maxReply>>20)
)

// load is what the calls in progress hold.
type load struct {
	mu     sync.Mutex
	agents map[uuid.UUID]usage
	bytes  int
	spare  [bufferSizes]sync.Pool
}

type usage struct{ calls, bytes int }

func (l *load) enter(target uuid.UUID) error {
	if !l.add(target, usage{calls: 1}) {
		return errTargetBusy
	}
	return nil
}

func (l *load) leave(target uuid.UUID) { l.add(target, usage{calls: -1}) }

func (l *load) add(agent uuid.UUID, more usage) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	held := l.agents[agent]
	held = usage{held.calls + more.calls, held.bytes + more.bytes}
	if held.calls > maxCallsPerTarget || held.bytes > maxBytesPerAgent || l.bytes+more.bytes > maxBytesInAll {
		return false
	}
	l.bytes += more.bytes
	if l.agents[agent] = held; held == (usage{}) {
		delete(l.agents, agent)
	}
	return true
}

// buffer holds a body. It grows as bytes arrive, and all but the smallest size count against their sender.
type buffer struct {
	bytes  []byte
	size   int
	load   *load
	sender uuid.UUID
}

func (l *load) newBuffer(sender uuid.UUID) *buffer { return l.takeBuffer(sender, 0) }

// The margin lets a body of a round size, in its envelope, fit and still leave room to learn that it has ended.
func capacity(size int) int { return smallestBuffer << (2 * size) * 9 / 8 }

func (l *load) takeBuffer(sender uuid.UUID, size int) *buffer {
	b, _ := l.spare[size].Get().(*buffer)
	if b == nil {
		b = &buffer{bytes: make([]byte, 0, capacity(size)), size: size, load: l}
	}
	b.sender = sender
	return b
}

func (b *buffer) release() {
	if b.size > 0 {
		b.load.add(b.sender, usage{bytes: -capacity(b.size)})
	}
	b.bytes = b.bytes[:0]
	b.load.spare[b.size].Put(b)
}

// resize moves the bytes to a buffer of another size.
func (b *buffer) resize(size int) error {
	if size > 0 && !b.load.add(b.sender, usage{bytes: capacity(size)}) {
		return errNoRoom
	}
	other := b.load.takeBuffer(b.sender, size)
	other.bytes = append(other.bytes, b.bytes...)
	*b, *other = *other, *b
	other.release()
	return nil
}

// readOnce appends what one read gives.
func (b *buffer) readOnce(from io.Reader) error {
	if len(b.bytes) == cap(b.bytes) {
		if err := b.resize(b.size + 1); err != nil {
			return err
		}
	}
	n, err := from.Read(b.bytes[len(b.bytes):cap(b.bytes)])
	if b.bytes = b.bytes[:len(b.bytes)+n]; len(b.bytes) > maxReply {
		return errReplyTooBig
	}
	return err
}

func (b *buffer) fill(from io.Reader) (err error) {
	for err == nil {
		err = b.readOnce(from)
	}
	if err == io.EOF { //nolint:errorlint // a wrapped EOF is a broken body
		return nil
	}
	return err
}

// discard drops the first n bytes, and lets go of a large buffer that a stream no longer needs.
func (b *buffer) discard(n int) {
	if n == 0 {
		return
	}
	b.bytes = b.bytes[:copy(b.bytes, b.bytes[n:])]
	if b.size > 1 && len(b.bytes) < smallestBuffer {
		_ = b.resize(0) // the smallest size is never refused
	}
}
