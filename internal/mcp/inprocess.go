package mcp

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"runtime/debug"

	"github.com/agora/agora/internal/fault"
)

// maxReply bounds what a tool holds in memory. It is already more than a model can read.
const maxReply = 4 << 20

var errReplyTooLarge = fault.New(fault.TooLarge, "reply_too_large", "The reply is larger than 4 MiB").
	WithHint("Ask for less with limit, or use the HTTP API.")

// inProcess hands requests straight to the API, as if the sender of outer had made them.
type inProcess struct {
	api   http.Handler
	outer *http.Request
}

func (p inProcess) Do(r *http.Request) (response *http.Response, err error) {
	r.RemoteAddr = p.outer.RemoteAddr
	for _, name := range []string{"Authorization", "X-Forwarded-For"} {
		r.Header[name] = p.outer.Header[name]
	}
	if r.Body == nil {
		r.Body = http.NoBody
	}
	reply := &recorder{header: http.Header{}, status: http.StatusOK}
	// net/http is not there to catch a panic on the SDK's goroutine, and the relay aborts a broken reply with one.
	defer func() {
		switch cause := recover(); {
		case reply.overflowed:
			response, err = nil, errReplyTooLarge
		case cause == http.ErrAbortHandler: //nolint:errorlint // net/http compares it in the same way
			err = fault.New(fault.BadGateway, "agent_error", "The agent's reply broke off")
		case cause != nil:
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	p.api.ServeHTTP(reply, r)
	return &http.Response{StatusCode: reply.status, Header: reply.header, Body: io.NopCloser(&reply.body), Request: r}, nil
}

type recorder struct {
	header     http.Header
	status     int
	body       bytes.Buffer
	overflowed bool
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
func (r *recorder) Flush()                 {}

func (r *recorder) Write(p []byte) (int, error) {
	if r.body.Len()+len(p) > maxReply {
		r.overflowed = true
		return 0, errReplyTooLarge
	}
	return r.body.Write(p)
}
