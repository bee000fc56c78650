// Package fault is Agora's one coded error type, and its one mapping to HTTP.
package fault

import (
	"fmt"
	"math"
	"time"

	"github.com/agora/agora/gen/api"
)

// Kind says whose fault an error is, and so whether a repeat can help.
type Kind int

// The kinds of error.
const (
	Internal Kind = iota
	Invalid
	Unauthorized
	Forbidden
	NotFound
	WrongMethod
	TooSlow
	Conflict
	TooLarge
	Unusable
	Throttled
	BadGateway
	Unavailable
	GatewayTimeout
)

// Error is a failure whose words are safe to show to the caller.
// Its methods return copies, so a package-level Error can be shared.
type Error struct {
	api.Problem
	Kind       Kind
	RetryAfter time.Duration
	cause      error
}

// New returns an error with a stable code and a reason in words.
func New(kind Kind, code, format string, args ...any) *Error {
	return &Error{Kind: kind, Code: code, Reason: fmt.Sprintf(format, args...)}
}

// Field returns an Invalid error that names the field at fault.
func Field(field, format string, args ...any) *Error {
	return Fields(api.FieldError{Field: field, Message: fmt.Sprintf(format, args...)})
}

// Fields returns an Invalid error for one or more fields.
func Fields(fields ...api.FieldError) *Error {
	e := New(Invalid, "invalid_request", "%s: %s", fields[0].Field, fields[0].Message)
	e.Fields = fields
	return e
}

func (e *Error) Error() string {
	if e.cause != nil {
		return e.Reason + ": " + e.cause.Error()
	}
	return e.Reason
}

func (e *Error) Unwrap() error { return e.cause }

// Is matches errors by code.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.Code == e.Code
}

// WithHint adds what the caller should do next.
func (e *Error) WithHint(format string, args ...any) *Error {
	changed := *e
	changed.Hint = fmt.Sprintf(format, args...)
	return &changed
}

// WithCode gives the error a more exact kind and code.
func (e *Error) WithCode(kind Kind, code string) *Error {
	changed := *e
	changed.Kind, changed.Code = kind, code
	return &changed
}

// WithRetry says when a repeat can succeed, rounded up to whole seconds.
func (e *Error) WithRetry(after time.Duration) *Error {
	seconds := max(1, math.Ceil(after.Seconds()))
	changed := e.WithHint("Try again in %.0f s.", seconds)
	changed.RetryAfter = time.Duration(seconds) * time.Second
	return changed
}

// WithCause keeps an error for the log. The caller never sees it.
func (e *Error) WithCause(cause error) *Error {
	changed := *e
	changed.cause = cause
	return &changed
}
