package outbound

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"net/http"
	"time"
)

// stream is one exchange with a peer that speaks HTTP/2.
type stream struct {
	response   *http.Response
	ctx        context.Context
	cancel     context.CancelCauseFunc
	silence    time.Duration
	watchdog   *time.Timer
	beforeRead func()
}

func postMultiplexed(ctx context.Context, transport *http.Transport, post *Post) (Reply, error) {
	s := &stream{silence: post.Silence}
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	s.watchdog = time.AfterFunc(post.Silence, func() { s.cancel(ErrSilent) })
	defer s.watchdog.Stop()

	// The transport can go on reading the body after the caller has its buffer back, so it gets a copy.
	// With no GetBody, it cannot send the request twice.
	request := (&http.Request{
		Method: http.MethodPost, URL: post.To.url, Header: make(http.Header, len(post.Header)),
		Body: io.NopCloser(bytes.NewReader(bytes.Clone(post.Body))), ContentLength: int64(len(post.Body)),
	}).WithContext(s.ctx)
	for _, field := range post.Header {
		request.Header.Add(field.Name, field.Value)
	}
	var err error
	if s.response, err = transport.RoundTrip(request); err != nil { //nolint:bodyclose // Close does
		defer s.cancel(nil)
		return nil, cmp.Or(context.Cause(s.ctx), err)
	}
	return s, nil
}

func (s *stream) Status() int { return s.response.StatusCode }

func (s *stream) Header() iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		for name, values := range s.response.Header {
			for _, value := range values {
				if !yield([]byte(name), []byte(value)) {
					return
				}
			}
		}
	}
}

func (s *stream) BeforeWait(do func()) { s.beforeRead = do }

func (s *stream) Read(p []byte) (int, error) {
	if s.beforeRead != nil {
		s.beforeRead()
	}
	s.watchdog.Reset(s.silence)
	defer s.watchdog.Stop()
	n, err := s.response.Body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = cmp.Or(context.Cause(s.ctx), err)
	}
	return n, err
}

func (s *stream) Close() error {
	defer s.cancel(nil)
	return s.response.Body.Close()
}
