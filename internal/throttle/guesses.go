package throttle

import (
	"context"
	"errors"
	"time"
)

const wrongPerMinute = 120

// Guesses slows down networks that send many wrong keys.
type Guesses struct {
	wrong      *Throttle
	unknown    error
	suspectsIn chan struct{}
}

// NewGuesses counts the lookups that fail with unknown. what completes "Too many …".
func (p Policy) NewGuesses(what string, unknown error) *Guesses {
	return &Guesses{p.New(what, wrongPerMinute, time.Minute), unknown, make(chan struct{}, 1)}
}

// Try runs a key's lookup. Networks that are past the limit take turns, so they use one database connection between them.
// A right key from such a network still gets in, since honest callers can share its address.
func (g *Guesses) Try(ctx context.Context, network string, lookUp func() error) error {
	if g.wrong.Spent(network) {
		select {
		case g.suspectsIn <- struct{}{}:
			defer func() { <-g.suspectsIn }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	err := lookUp()
	if errors.Is(err, g.unknown) {
		if throttled := g.wrong.Take(network); throttled != nil {
			return throttled
		}
	}
	return err
}
