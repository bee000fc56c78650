package outbound

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"net/http"
	"sync"

	"github.com/valyala/fasthttp"
)

// exchange is one HTTP/1.1 request and its reply, written and parsed by fasthttp.
type exchange struct {
	conn     *conn
	request  fasthttp.RequestHeader
	response fasthttp.Response
	writer   *bufio.Writer
	reader   *bufio.Reader // its size is the limit of a reply's header
	detach   func() bool
	reusable bool // the request went out whole
	ended    bool
}

var exchanges = sync.Pool{New: func() any {
	return &exchange{writer: bufio.NewWriterSize(nil, 8<<10), reader: bufio.NewReaderSize(nil, maxHeaderBytes)}
}}

func postOn(ctx context.Context, c *conn, post *Post) (Reply, error) {
	c.silence = post.Silence
	e := exchanges.Get().(*exchange)
	e.conn, e.ended = c, false
	e.writer.Reset(c)
	e.reader.Reset(c)
	e.detach = context.AfterFunc(ctx, func() { _ = c.Close() })

	err := e.send(post)
	e.reusable = err == nil
	// A peer that refuses a large body can answer and close before it has all been written.
	if !errors.Is(err, ErrSilent) {
		err = e.receive()
	}
	if err != nil {
		_ = e.Close()
		return nil, err
	}
	return e, nil
}

func (e *exchange) send(post *Post) error {
	h := &e.request
	h.Reset()
	h.DisableNormalizing()
	h.SetMethod(http.MethodPost)
	h.SetRequestURI(post.To.requestURI)
	h.SetHost(post.To.url.Host)
	h.SetContentLength(len(post.Body))
	for _, field := range post.Header {
		h.Add(field.Name, field.Value)
	}
	headerErr := h.Write(e.writer)
	_, bodyErr := e.writer.Write(post.Body)
	return cmp.Or(headerErr, bodyErr, e.writer.Flush())
}

func (e *exchange) receive() error {
	// fasthttp reports every failure before the first byte in its own words; this keeps the cause.
	if _, err := e.reader.Peek(1); err != nil {
		return err
	}
	e.response.StreamBody = true
	if err := e.response.Read(e.reader); err != nil {
		return err
	}
	e.response.Header.SetNoDefaultContentType(true)
	return nil
}

func (e *exchange) Status() int { return e.response.StatusCode() }

func (e *exchange) Header() iter.Seq2[[]byte, []byte] { return e.response.Header.All() }

func (e *exchange) BeforeWait(do func()) { e.conn.beforeRead = do }

func (e *exchange) Read(p []byte) (n int, err error) {
	body := e.response.BodyStream()
	if body == nil {
		e.ended = true
		return 0, io.EOF
	}
	n, err = body.Read(p)
	e.ended = err == io.EOF
	return n, err
}

func (e *exchange) Close() error {
	e.conn.beforeRead = nil
	keep := e.detach() && e.reusable && e.ended && !e.response.ConnectionClose() && e.reader.Buffered() == 0
	if keep {
		e.conn.pool.put(e.conn)
	} else {
		_ = e.conn.Close()
	}
	e.response.Reset()
	exchanges.Put(e)
	return nil
}
