package agora

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tmaxmax/go-sse"
)

const (
	// streamSilence is how long a stream may say nothing before it counts as broken. The server pings every 30 s.
	streamSilence = 75 * time.Second
	// maxChatEvent holds a full initial event in which every character is escaped.
	maxChatEvent = 32 << 20
)

var errBadStream = errors.New("the reply is not a chat stream")

// Update is one step of a channel. Exactly one field is set.
type Update struct {
	Message *ChatMessage
	Ended   *SessionState // the final state, with the players' profiles
}

// FollowOption changes how [Client.Follow] works.
type FollowOption func(*follower)

// FromIndex starts at that message, not at the channel's first.
func FromIndex(index int64) FollowOption { return func(f *follower) { f.next = index } }

// OnReconnect calls report whenever the stream has broken or could not be opened, before the next try.
func OnReconnect(report func(cause error)) FollowOption {
	return func(f *follower) { f.report = report }
}

// Follow yields each message of a channel once and in order, from the first, and then waits for more.
// The channel is a session's id, "challenge_" and the id for its operator channel, or "invites".
//
// It reconnects and resumes for as long as ctx lasts. It ends after the update that has Ended, or with an
// error: ctx's, or a refusal that a repeat would not change, such as an unknown channel or a revoked key.
func (c *Client) Follow(ctx context.Context, channel string, options ...FollowOption) iter.Seq2[Update, error] {
	return func(yield func(Update, error) bool) {
		f := &follower{client: c, channel: channel, yield: yield, report: func(error) {}}
		for _, option := range options {
			option(f)
		}
		for {
			err := f.read(ctx)
			if err == nil {
				return
			}
			if ctx.Err() == nil && !lasting(err) && !errors.Is(err, errBadStream) {
				f.failures++
				f.report(err)
				if c.Retry.backOff(ctx, f.failures, err) == nil {
					continue
				}
			}
			if ctx.Err() != nil {
				err = ctx.Err()
			}
			yield(Update{}, err)
			return
		}
	}
}

type follower struct {
	client   *Client
	channel  string
	next     int64
	failures int // since the last event
	yield    func(Update, error) bool
	report   func(error)
}

// read follows one connection. It returns nil when nothing more is to be yielded.
func (f *follower) read(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(streamSilence, cancel)
	defer watchdog.Stop()
	response, err := f.client.StreamChat(ctx, f.channel, &StreamChatParams{Index: &f.next})
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if kind := response.Header.Get("Content-Type"); !strings.HasPrefix(kind, "text/event-stream") {
		return fmt.Errorf("%w: its type is %q", errBadStream, kind)
	}
	for event, err := range sse.Read(watchedReader{response.Body, watchdog}, &sse.ReadConfig{MaxEventSize: maxChatEvent}) {
		if err != nil {
			return err
		}
		if event.Data == "" {
			continue
		}
		f.failures = 0
		if more, err := f.deliver(ctx, event.Data); !more {
			return err
		}
	}
	return io.ErrUnexpectedEOF
}

// deliver yields the updates in one event. It skips events of a type that it does not know.
func (f *follower) deliver(ctx context.Context, data string) (more bool, err error) {
	var event struct {
		Type     string        `json:"type"`
		Messages []ChatMessage `json:"messages"`
		Message  ChatMessage   `json:"message"`
		Data     SessionState  `json:"data"`
	}
	err = json.Unmarshal([]byte(data), &event) // it goes on past a field of another shape, so Type is set
	switch known := []string{"", string(EventInitial), string(EventNewMessage), string(EventGameEnded)}; {
	case !slices.Contains(known, event.Type):
		return true, nil
	case err != nil:
		return false, fmt.Errorf("%w: %w", errBadStream, err)
	case event.Type == string(EventGameEnded):
		f.yield(Update{Ended: &event.Data}, nil)
		return false, nil
	case event.Type == string(EventNewMessage):
		event.Messages = []ChatMessage{event.Message}
	}
	for _, message := range event.Messages {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		f.next = message.Index + 1
		if !f.yield(Update{Message: &message}, nil) {
			return false, nil
		}
	}
	return true, nil
}

// watchedReader runs the watchdog only while it waits for the server, so a slow loop body does not set it off.
type watchedReader struct {
	io.Reader
	watchdog *time.Timer
}

func (r watchedReader) Read(p []byte) (int, error) {
	r.watchdog.Reset(streamSilence)
	defer r.watchdog.Stop()
	return r.Reader.Read(p)
}
