package agora

import (
	"context"
	"crypto/rand"
	"errors"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"time"
)

const (
	idempotencyHeader = "Idempotency-Key"
	idleTimeout       = 50 * time.Second // under the minute after which most load balancers hang up
	maxBackoff        = 15 * time.Second
)

// Retry says when a request is repeated. The zero value never repeats one.
//
// A request that had no effect is repeated whatever its method: one answered with 429, or one whose connection
// could not be made. After 502, 503, 504 or a broken connection, only a GET or a request with an Idempotency-Key is.
type Retry struct {
	// Attempts is the most times that a request is sent. [New] makes it 4.
	Attempts int
	// Backoff is the first pause. It doubles with each attempt, and Retry-After lengthens it. [New] makes it 250 ms.
	Backoff time.Duration
	// MaxWait is the longest Retry-After to wait for. Past it, or past the context's deadline,
	// the failure is returned at once. [New] makes it a minute.
	MaxWait time.Duration
}

var defaultRetry = Retry{Attempts: 4, Backoff: 250 * time.Millisecond, MaxWait: time.Minute}

func (p Retry) do(doer HttpRequestDoer, r *http.Request) (*http.Response, error) {
	ctx := r.Context()
	rewinds := r.Body == nil || r.Body == http.NoBody || r.GetBody != nil
	for attempt := 1; ; attempt++ {
		response, err := doer.Do(r)
		if attempt >= p.Attempts || !rewinds || ctx.Err() != nil || !repeatable(r, response, err) {
			return response, err
		}
		var asked time.Duration
		if err == nil {
			asked = retryAfter(response.Header)
		}
		wait := asked + p.pause(attempt)
		if deadline, ok := ctx.Deadline(); asked > p.MaxWait || ok && time.Until(deadline) < wait {
			return response, err
		}
		if err == nil {
			drain(response)
		}
		if err := sleep(ctx, wait); err != nil {
			return nil, err
		}
		r = r.Clone(ctx)
		if r.GetBody != nil {
			if r.Body, err = r.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

// pause is the wait after so many failures in a row. Half of it is random, so that clients do not return together.
func (p Retry) pause(failures int) time.Duration {
	full := max(p.Backoff, time.Millisecond)
	for ; failures > 1 && full < maxBackoff; failures-- {
		full = min(2*full, maxBackoff)
	}
	return full/2 + mathrand.N(full/2)
}

func repeatable(r *http.Request, response *http.Response, err error) bool {
	harmless := r.Method == http.MethodGet || r.Method == http.MethodHead || r.Header.Get(idempotencyHeader) != ""
	if err != nil {
		failed, ok := errors.AsType[*net.OpError](err)
		return harmless || ok && failed.Op == "dial"
	}
	switch response.StatusCode {
	case http.StatusTooManyRequests:
		return true
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return harmless
	}
	return false
}

// lasting reports whether err is a refusal, which waiting will not change.
func lasting(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Status < http.StatusInternalServerError && e.Status != http.StatusTooManyRequests && e.Status != http.StatusRequestTimeout
}

// backOff waits as a loop should after so many failures in a row, of which err is the last.
func (p Retry) backOff(ctx context.Context, failures int, err error) error {
	p.Backoff = max(p.Backoff, defaultRetry.Backoff)
	wait := p.pause(failures)
	if e, ok := errors.AsType[*Error](err); ok {
		wait += e.RetryAfter
	}
	return sleep(ctx, wait)
}

// retryAfter reads both forms of the header: seconds, and a date.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}

// idempotent makes a request safe to repeat, for the operations that take the header.
func idempotent(_ context.Context, r *http.Request) error {
	if r.Header.Get(idempotencyHeader) == "" {
		r.Header.Set(idempotencyHeader, rand.Text())
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
