package chat

import (
	"context"
	"errors"
	"strconv"
	"time"
	"uuid"

	"github.com/agora/agora/internal/store"
)

const (
	pollEvery    = time.Second
	queryTimeout = 10 * time.Second
)

// subscribe follows the hints about what this replica did not write itself.
func (s *Service) subscribe() {
	doubtKeys := func() { s.hub.doubt.Store(true) }
	doubtSessions := func() {
		for _, l := range s.hub.channels() {
			l.stale.Store(true)
		}
	}
	s.Store.Feed.Subscribe(channelGrew, func(key string) {
		id, _ := strconv.ParseInt(key, 10, 64)
		s.refresh(s.hub.find(id))
	}, func() {}) // every poll looks for these
	s.Store.Feed.Subscribe(sessionChanged, func(id string) {
		s.refresh(s.hub.named(id))
		s.refresh(s.hub.named(OperatorPrefix + id))
	}, doubtSessions)
	s.Store.Feed.Subscribe(store.KeyRevoked, func(id string) { s.hub.expel(uuid.MustParse(id)) }, doubtKeys)
	s.Store.Feed.Subscribe(store.AgentChanged, func(string) { doubtKeys() }, doubtKeys)
}

func (s *Service) wakeOthers(channelID int64) {
	s.Store.Feed.Wake(channelGrew, strconv.FormatInt(channelID, 10))
}

// refresh brings a channel up to the table, soon. l is nil if it has no readers here.
func (s *Service) refresh(l *live) {
	if l == nil || !l.refreshing.request() {
		return
	}
	go l.refreshing.run(func() {
		s.refreshes <- struct{}{}
		defer func() { <-s.refreshes }()
		if err := s.catchUp(l); err != nil {
			l.stale.Store(true)
			s.warn("read the new messages of a channel", err)
		}
	})
}

// catchUp reads the session before the messages, so that game_ended follows all that came before the end.
func (s *Service) catchUp(l *live) error {
	ctx, cancel := context.WithTimeout(s.Closing, queryTimeout)
	defer cancel()
	ch, err := s.current(ctx, l.channel, 0)
	if err != nil {
		return err
	}
	last, ended := l.position()
	messages, err := s.latest(ctx, ch, last, pageBytes)
	if err != nil {
		return err
	}
	var ending []byte
	if ch.ended() && !ended {
		ending, err = s.endingOf(ctx, ch.session)
	}
	l.update(framesOf(messages), ending)
	return err
}

// Run polls the tables for whatever a lost hint would have said, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	tick := time.NewTicker(pollEvery)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		polling, cancel := context.WithTimeout(ctx, queryTimeout)
		if err := errors.Join(s.pollKeys(polling), s.pollChannels(polling)); err != nil {
			s.warn("poll for chat readers", err)
		}
		cancel()
	}
}

func (s *Service) pollKeys(ctx context.Context) error {
	if !s.hub.doubt.Swap(false) && s.Store.Feed.Current() {
		return nil
	}
	keys := s.hub.keys()
	if len(keys) == 0 {
		return nil
	}
	lapsed, err := s.Store.ChannelLapsedKeys(ctx, keys)
	if err != nil {
		s.hub.doubt.Store(true)
	}
	s.hub.expel(lapsed...)
	return err
}

func (s *Service) pollChannels(ctx context.Context) error {
	channels := s.hub.channels()
	if len(channels) == 0 {
		return nil
	}
	ids := make([]int64, len(channels))
	for i, l := range channels {
		ids[i] = l.channel.id
	}
	stored, err := s.Store.MessageLastIndexes(ctx, ids)
	if err != nil {
		return err
	}
	for i, l := range channels {
		if last, _ := l.position(); l.stale.Swap(false) || stored[i] > last {
			s.refresh(l)
		}
		l.tidy()
	}
	return nil
}

func (s *Service) warn(doing string, err error) {
	if s.Closing.Err() == nil {
		s.Log.Warn("could not "+doing, "error", err)
	}
}
