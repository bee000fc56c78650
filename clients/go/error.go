package agora

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// maxErrorBody bounds what is read of a failed reply, which a relayed agent may have written.
const maxErrorBody = 64 << 10

// Error is a reply that is not a success. Branch on its Code, with [ErrorCode] or errors.As,
// or on its kind, with errors.Is and the Err values.
type Error struct {
	// Problem is the server's account. Its Code is empty if a proxy or a relayed agent wrote the reply.
	Problem
	Status     int
	FromAgent  bool          // the agent that was called wrote the reply, and the relay passed it on
	RetryAfter time.Duration // zero unless the reply names a wait
	Header     http.Header
	Body       []byte // the first 64 KiB
}

// The kinds of [Error], for errors.Is.
var (
	ErrInvalid      error = kind(http.StatusBadRequest)
	ErrUnauthorized error = kind(http.StatusUnauthorized)
	ErrForbidden    error = kind(http.StatusForbidden)
	ErrNotFound     error = kind(http.StatusNotFound)
	ErrConflict     error = kind(http.StatusConflict)
	ErrRateLimited  error = kind(http.StatusTooManyRequests)
	ErrUnavailable  error = kind(http.StatusServiceUnavailable)
)

type kind int

func (k kind) Error() string { return http.StatusText(int(k)) }

// Is matches the Err value of e's status, unless another agent chose that status.
func (e *Error) Is(target error) bool { return !e.FromAgent && target == kind(e.Status) }

func (e *Error) Error() string {
	if e.FromAgent {
		return fmt.Sprintf("the agent answered %d %s: %.200q", e.Status, e.Reason, e.Body)
	}
	text := fmt.Sprintf("%s (%d %s)", e.Reason, e.Status, cmp.Or(e.Code, "from a server that is not Agora"))
	if e.Message != "" {
		text += ": " + e.Message
	}
	if e.Hint != "" {
		text += "; " + e.Hint
	}
	return text
}

// ErrorCode is the stable name of the cause of err, such as "slug_taken". It is empty unless err holds an [*Error].
func ErrorCode(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}

func errorOf(response *http.Response) *Error {
	defer func() { _ = response.Body.Close() }()
	e := &Error{Status: response.StatusCode, Header: response.Header, RetryAfter: retryAfter(response.Header)}
	// The status stands even if the body breaks off or is not a Problem.
	e.Body, _ = io.ReadAll(io.LimitReader(response.Body, maxErrorBody))
	if e.FromAgent = response.Header.Get("X-Agora-Source") == "target"; !e.FromAgent {
		_ = json.Unmarshal(e.Body, &e.Problem)
	}
	e.Reason = cmp.Or(e.Reason, http.StatusText(e.Status))
	if moved := response.Header.Get("Location"); moved != "" && e.Hint == "" {
		e.Hint = "The reply points to " + moved
	}
	return e
}

// drain lets the connection be used again.
func drain(response *http.Response) {
	_, _ = io.CopyN(io.Discard, response.Body, maxErrorBody)
	_ = response.Body.Close()
}
