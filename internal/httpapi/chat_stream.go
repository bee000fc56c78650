package httpapi

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/agora/agora/internal/chat"
	"github.com/agora/agora/internal/contract"
)

// eventStream is what a transport needs of a chat.Stream.
type eventStream interface {
	Start(chat.Sink)
	Close()
}

type chatStream struct {
	stream  eventStream
	request *http.Request
}

// VisitStreamChatResponse takes an HTTP/1 connection over from net/http, whose two goroutines and three buffers
// are most of what an idle stream would cost. The body then ends with the connection, and frames go out as they are.
func (c chatStream) VisitStreamChatResponse(w http.ResponseWriter) error {
	header := w.Header()
	header.Set("Content-Type", contract.EventStream)
	header.Set("Cache-Control", "no-cache, no-store, no-transform")
	header.Set("X-Accel-Buffering", "no")
	if c.request.Method == http.MethodHead {
		c.stream.Close()
		return nil
	}
	if c.request.ProtoMajor == 1 {
		header.Set("Transfer-Encoding", "identity")
	}
	w.WriteHeader(http.StatusOK)
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		c.stream.Start(conn)
		go closeOnHangUp(conn, c.stream)
		return nil
	}
	defer c.stream.Close()
	ctx, cancel := context.WithCancel(c.request.Context())
	sink := &responseSink{w: w, control: http.NewResponseController(w), cancel: cancel}
	_ = sink.control.Flush() // a failure ends ctx
	c.stream.Start(sink)
	<-ctx.Done()
	sink.release()
	return nil
}

// closeOnHangUp waits in a read. A client has nothing more to say on this connection, so any result ends it.
func closeOnHangUp(conn net.Conn, stream eventStream) {
	_, _ = conn.Read(make([]byte, 1))
	stream.Close()
}

// responseSink carries a stream whose connection is shared, as in HTTP/2.
type responseSink struct {
	control *http.ResponseController
	cancel  context.CancelFunc

	mu       sync.Mutex
	w        http.ResponseWriter // nil once the handler has returned
	deadline time.Time
}

func (s *responseSink) SetWriteDeadline(deadline time.Time) error {
	s.deadline = deadline
	return nil
}

// Write holds the deadline only while it writes, since HTTP/2 resets even an idle stream when one passes.
func (s *responseSink) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.w == nil {
		return 0, net.ErrClosed
	}
	_ = s.control.SetWriteDeadline(s.deadline)
	defer func() { _ = s.control.SetWriteDeadline(time.Time{}) }()
	n, err := s.w.Write(p)
	if err != nil {
		return n, err
	}
	return n, s.control.Flush()
}

func (s *responseSink) Close() error {
	s.cancel()
	return nil
}

// release waits for a write in progress, and refuses later ones.
func (s *responseSink) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.w = nil
}
