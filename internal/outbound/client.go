package outbound

import (
	"context"
	"errors"
	"io"
	"iter"
	"net/http"
	"net/url"
	"os"
	"time"
)

// ErrSilent is the error of a peer that neither took nor sent a byte for too long.
var ErrSilent = os.ErrDeadlineExceeded

var (
	errMultiplexed    = errors.New("the peer speaks HTTP/2")
	errNeverConnected = errors.New("the peer did not accept the connection in time")
)

// Endpoint is a URL, prepared for many posts.
type Endpoint struct {
	url        *url.URL
	origin     string
	address    string
	requestURI string
}

// NewEndpoint prepares a URL that ParseURL accepts.
func NewEndpoint(raw string) (*Endpoint, error) {
	u, err := ParseURL("url", raw)
	if err != nil {
		return nil, err
	}
	return &Endpoint{url: u, origin: Origin(u), address: hostPort(u), requestURI: u.RequestURI()}, nil
}

// Field is one header.
type Field struct{ Name, Value string }

// Post is a request. It is sent once, and a redirect is not followed.
type Post struct {
	To      *Endpoint
	Header  []Field
	Body    []byte
	Silence time.Duration // the longest wait for any progress; the whole may take any time
}

// Reply is the answer to a Post. It must be closed, and is not to be used after that.
type Reply interface {
	io.ReadCloser
	Status() int
	Header() iter.Seq2[[]byte, []byte]
	// BeforeWait has Read call do whenever it may have to wait for the peer.
	BeforeWait(do func())
}

// Client sends the relay's posts, through the guard.
//
// An HTTP/1.1 exchange runs on its caller's goroutine. net/http's client hands each one between three,
// which costs more than all the rest of a relayed call, so that client serves only peers that choose HTTP/2.
type Client struct {
	pool        pool
	multiplexed *http.Transport
}

// NewClient returns a client. Close it when done.
func (g *Guard) NewClient() *Client {
	return &Client{pool: pool{guard: g, origins: map[string]*origin{}}, multiplexed: g.NewTransport()}
}

// Do returns once the reply's header has come. The exchange ends when ctx does.
func (c *Client) Do(ctx context.Context, post *Post) (Reply, error) {
	conn, err := c.pool.take(ctx, post.To)
	switch {
	case errors.Is(err, errMultiplexed):
		return postMultiplexed(ctx, c.multiplexed, post)
	case errors.Is(err, ErrSilent):
		return nil, errNeverConnected
	case err != nil:
		return nil, err
	}
	return postOn(ctx, conn, post)
}

// Close closes the idle connections.
func (c *Client) Close() {
	c.pool.close()
	c.multiplexed.CloseIdleConnections()
}
