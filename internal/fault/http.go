package fault

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
)

// RequestIDHeader names a request in its reply, its error and the log.
const RequestIDHeader = "X-Request-Id"

var statuses = [...]int{
	Internal:       http.StatusInternalServerError,
	Invalid:        http.StatusBadRequest,
	Unauthorized:   http.StatusUnauthorized,
	Forbidden:      http.StatusForbidden,
	NotFound:       http.StatusNotFound,
	WrongMethod:    http.StatusMethodNotAllowed,
	TooSlow:        http.StatusRequestTimeout,
	Conflict:       http.StatusConflict,
	TooLarge:       http.StatusRequestEntityTooLarge,
	Unusable:       http.StatusUnprocessableEntity,
	Throttled:      http.StatusTooManyRequests,
	BadGateway:     http.StatusBadGateway,
	Unavailable:    http.StatusServiceUnavailable,
	GatewayTimeout: http.StatusGatewayTimeout,
}

// Status is the error's HTTP status.
func (e *Error) Status() int { return statuses[e.Kind] }

// Report codes err for a reply to r: it sets the headers that go with it, and logs the server's own faults.
func Report(log *slog.Logger, w http.ResponseWriter, r *http.Request, err error) *Error {
	e := *From(err)
	header := w.Header()
	e.RequestID = header.Get(RequestIDHeader)
	if e.RetryAfter > 0 {
		header.Set("Retry-After", strconv.Itoa(int(e.RetryAfter.Seconds())))
	}
	if e.Kind == Unauthorized {
		header.Set("WWW-Authenticate", `Bearer realm="Agora"`)
	}
	// The pattern stands in for the URL, which can hold a session key or an invite.
	if (e.Kind == Internal || e.Kind == Unavailable && e.cause != nil) && r.Context().Err() == nil {
		log.Error("request failed", "route", r.Pattern, "request_id", e.RequestID, "error", err)
	}
	return &e
}

// Write answers r with err as JSON.
func Write(log *slog.Logger, w http.ResponseWriter, r *http.Request, err error) {
	e := Report(log, w, r, err)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(e.Status())
	_ = json.NewEncoder(w).Encode(e.Problem) // fails only if the caller has left
}

// Sentence is the reason and the hint as one text, for a stream, whose status has been sent.
func (e *Error) Sentence() string { return strings.TrimSpace(e.Reason + ". " + e.Hint) }
