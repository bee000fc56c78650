package chat

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/keys"
)

// The most that one page, or one initial event, holds.
const (
	pageMessages = 1000
	pageBytes    = 4 << 20
)

// Query asks for a page of a channel.
type Query struct {
	Channel string
	Index   int64         // the first to return
	Limit   int           // 0 for a whole page
	Wait    time.Duration // for a first message, or the session's end
}

// Sync returns a page of messages as the caller may see them.
func (s *Service) Sync(ctx context.Context, by actor.Actor, q Query) (api.ChatPage, error) {
	ch, err := s.channel(ctx, by, q.Channel)
	if err != nil {
		return api.ChatPage{}, err
	}
	if q.Wait <= 0 || ch.ended() {
		return s.page(ctx, ch, by, q)
	}
	w := &waiter{woken: make(chan struct{}, 1), stopped: make(chan struct{})}
	r, err := s.hub.join(ch, by, w)
	if err != nil {
		return api.ChatPage{}, err
	}
	defer s.hub.leave(r)
	r.next.Store(math.MaxInt64) // it reads the table, so it holds no frame in memory
	for timeout, reread := time.After(q.Wait), false; ; {
		if ch, err = s.current(ctx, ch, 0); err != nil {
			return api.ChatPage{}, err
		}
		page, err := s.page(ctx, ch, by, q)
		if err != nil || page.Count > 0 || page.Ended {
			return page, err
		}
		if r.live.begin(page.LastIndex) && !reread {
			reread = true
			continue
		}
		select {
		case <-w.woken:
		case <-timeout:
			return page, nil
		case <-ctx.Done():
			return page, ctx.Err()
		case <-w.stopped:
			if s.Closing.Err() != nil {
				return page, nil
			}
			return page, keys.ErrUnknown
		}
	}
}

// page reads the messages after the session, so a page that says it has ended counts all that came before the end.
func (s *Service) page(ctx context.Context, ch channel, by actor.Actor, q Query) (api.ChatPage, error) {
	lasts, err := s.Store.MessageLastIndexes(ctx, []int64{ch.id})
	if err != nil {
		return api.ChatPage{}, err
	}
	first, last := max(q.Index, 1), lasts[0]
	upTo := min(last, first+int64(min(cmp.Or(q.Limit, pageMessages), pageMessages))-1)
	messages, err := s.readPage(ctx,
		func(bytes int) ([]message, error) { return s.between(ctx, ch, first, upTo, bytes) },
		func(got []message) bool { return int64(len(got)) > upTo-first })
	v := ch.viewer(by)
	return api.ChatPage{
		Messages: v.view(messages), Count: len(messages), HasMore: first+int64(len(messages)) <= last, LastIndex: last, Ended: ch.ended(),
	}, err
}

// between reads from first to last, or until it has so many bytes of content.
func (s *Service) between(ctx context.Context, ch channel, first, last int64, bytes int) ([]message, error) {
	if first > last {
		return nil, nil
	}
	rows, err := s.Store.MessageRange(ctx, db.MessageRangeParams{ChannelID: ch.id, First: first, Last: last, MostBytes: bytes})
	if err != nil {
		return nil, err
	}
	return s.messages(ctx, ch, rows)
}

// latest reads the newest page of what follows an index.
func (s *Service) latest(ctx context.Context, ch channel, after int64, bytes int) ([]message, error) {
	rows, err := s.Store.MessageLatest(ctx, db.MessageLatestParams{ChannelID: ch.id, After: after, Most: pageMessages, MostBytes: bytes})
	if err != nil {
		return nil, err
	}
	return s.messages(ctx, ch, rows)
}

// A waiter is a long poll.
type waiter struct {
	woken, stopped chan struct{}
}

func (w *waiter) wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

func (w *waiter) stop() { close(w.stopped) }
