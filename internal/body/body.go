// Package body reads the body of a request, up to a limit.
package body

import (
	"errors"
	"io"
	"net/http"
	"os"

	"github.com/agora/agora/internal/fault"
)

// Read has readAll take r's body, and words its failures for the caller. limit is a whole number of MiB.
func Read(r *http.Request, limit int64, readAll func(io.Reader) error) error {
	if r.ContentLength > limit {
		return tooLarge(limit)
	}
	limited := &io.LimitedReader{R: r.Body, N: limit + 1}
	err := readAll(limited)
	if _, coded := errors.AsType[*fault.Error](err); coded {
		return err
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fault.New(fault.TooSlow, "body_too_slow", "The request body took too long to arrive")
	case err != nil:
		return fault.Field("body", "ended before it was whole")
	case limited.N == 0:
		return tooLarge(limit)
	}
	return nil
}

// Bytes returns r's body.
func Bytes(r *http.Request, limit int64) (content []byte, err error) {
	err = Read(r, limit, func(from io.Reader) (err error) { content, err = io.ReadAll(from); return err })
	return content, err
}

func tooLarge(limit int64) error {
	return fault.Field("body", "is larger than the limit of %d MiB", limit>>20).WithCode(fault.TooLarge, "body_too_large")
}
