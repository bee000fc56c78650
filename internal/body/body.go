// Package body reads the body of a request, up to a limit.
package body

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"

	"github.com/agora/agora/internal/fault"
)

// Memory is spent as bytes arrive, and on a Content-Length's word only up to this much.
const mostInAdvance = 64 << 10

// Read appends r's body to buffer. limit is a whole number of MiB.
func Read(r *http.Request, limit int64, buffer []byte) ([]byte, error) {
	if r.ContentLength > limit {
		return nil, tooLarge(limit)
	}
	read := bytes.NewBuffer(buffer)
	read.Grow(int(min(r.ContentLength, mostInAdvance)) + bytes.MinRead)
	switch n, err := read.ReadFrom(io.LimitReader(r.Body, limit+1)); {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, fault.New(fault.TooSlow, "body_too_slow", "The request body took too long to arrive")
	case err != nil:
		return nil, fault.Field("body", "ended before it was whole")
	case n > limit:
		return nil, tooLarge(limit)
	}
	return read.Bytes(), nil
}

func tooLarge(limit int64) error {
	return fault.Field("body", "is larger than the limit of %d MiB", limit>>20).WithCode(fault.TooLarge, "body_too_large")
}
