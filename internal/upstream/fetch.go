package upstream

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/outbound"
)

// MaxCardBytes is the size of the largest card that Agora reads.
const MaxCardBytes = 512 << 10

const (
	fetchTimeout = 5 * time.Second
	maxRedirects = 3
	maxETag      = 200
	wellKnown    = "/.well-known/agent-card.json"
	oldWellKnown = "/.well-known/agent.json"
)

// ErrNeedsCredential matches the error for a card that its server will not show.
var ErrNeedsCredential = unusable("card_needs_credential", "the card's server asks for a credential").WithHint("Give one as outbound_auth.")

var (
	errNoCard      = unusable("card_not_found", "no card is at this URL, nor under it at %s or %s", wellKnown, oldWellKnown)
	errTooLarge    = unusable("card_too_large", "the card is larger than the limit of %d KiB", MaxCardBytes>>10)
	errTooSlow     = unusable("card_too_slow", "the card did not arrive within the limit of %.0f s", fetchTimeout.Seconds())
	errRedirects   = unusable("card_unreachable", "the card is behind more than %d redirects", maxRedirects)
	errNoEndpoint  = unusable("card_invalid", `the card names no http or https endpoint in "url" or "supportedInterfaces"`)
	errUnreachable = unusable("card_unreachable", "the card's server cannot be reached")
)

// NewTransport returns a guarded transport for visits that are minutes apart, so it keeps no connection open.
func NewTransport(guard *outbound.Guard) *http.Transport {
	transport := guard.NewTransport()
	transport.DisableKeepAlives, transport.DisableCompression = true, false
	return transport
}

// FetchCard finds the card at, or under, a URL. It returns nil if the card at that very URL still has the ETag.
func FetchCard(ctx context.Context, transport http.RoundTripper, at *url.URL, etag string) (*Card, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	client := &http.Client{Transport: transport, CheckRedirect: func(_ *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects {
			return errRedirects
		}
		return nil
	}}
	var failure error = errNoCard
	var blamedFile bool
	for _, place := range places(at) {
		known := ""
		if place == at {
			known = etag
		}
		card, err := fetchFrom(ctx, client, place, known)
		if err == nil {
			return card, nil
		}
		if _, answered := errors.AsType[*fault.Error](err); !answered {
			return nil, whyUnreachable(ctx, err)
		}
		// What is wrong with a card file says more than what a home page or an endpoint answers to GET.
		if !errors.Is(err, errNoCard) && !blamedFile {
			failure, blamedFile = err, isFile(place)
		}
	}
	if card := hostsCard(ctx, client, at); card != nil {
		return card, nil
	}
	return nil, failure
}

// hostsCard is for a URL that is an agent's endpoint: the card at the root of its host, if that names it.
func hostsCard(ctx context.Context, client *http.Client, at *url.URL) *Card {
	path := strings.TrimRight(at.Path, "/")
	if path == "" || isFile(at) {
		return nil
	}
	for _, name := range []string{wellKnown, oldWellKnown} {
		card, err := fetchFrom(ctx, client, withPath(at, name), "")
		if err == nil && slices.ContainsFunc(card.Interfaces, func(i Interface) bool { return strings.TrimRight(i.URL.Path, "/") == path }) {
			return card
		}
	}
	return nil
}

// places lists where the card of a URL can be, likeliest first.
func places(at *url.URL) []*url.URL {
	for name, other := range map[string]string{wellKnown: oldWellKnown, oldWellKnown: wellKnown} {
		if base, ok := strings.CutSuffix(at.Path, name); ok {
			return []*url.URL{at, withPath(at, base+other)}
		}
	}
	base := strings.TrimRight(at.Path, "/")
	switch under := []*url.URL{withPath(at, base+wellKnown), withPath(at, base+oldWellKnown)}; {
	case isFile(at):
		return []*url.URL{at}
	case base == "":
		return append(under, at)
	default:
		return append([]*url.URL{at}, under...)
	}
}

func isFile(u *url.URL) bool { return strings.HasSuffix(strings.ToLower(u.Path), ".json") }

func withPath(u *url.URL, path string) *url.URL {
	changed := *u
	changed.Path, changed.RawPath = path, ""
	return &changed
}

// fetchFrom fails with a fault only if the server answered.
func fetchFrom(ctx context.Context, client *http.Client, place *url.URL, etag string) (*Card, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, place.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("A2A-Version", "1.0") // without it, some servers list their 0.3 interface alone
	if etag != "" {
		request.Header.Set("If-None-Match", etag)
	}
	reply, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = reply.Body.Close() }()
	switch status := reply.StatusCode; {
	case status == http.StatusNotModified && etag != "":
		return nil, nil
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return nil, ErrNeedsCredential
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status == http.StatusGone:
		return nil, errNoCard
	case status != http.StatusOK:
		return nil, unusable("card_unreachable", "the card's server answered with status %d", status)
	case reply.ContentLength > MaxCardBytes:
		return nil, errTooLarge
	}
	raw, err := io.ReadAll(io.LimitReader(reply.Body, MaxCardBytes+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > MaxCardBytes {
		return nil, errTooLarge
	}
	card, err := ParseCard(raw, reply.Request.URL)
	if err != nil {
		return nil, err
	}
	if len(card.Interfaces) == 0 {
		return nil, errNoEndpoint
	}
	card.URL = place.String()
	if tag := reply.Header.Get("ETag"); len(tag) <= maxETag {
		card.ETag = strings.ToValidUTF8(tag, "")
	}
	return card, nil
}

// whyUnreachable names the cause, but none of the addresses that the network's own words can hold.
func whyUnreachable(ctx context.Context, err error) error {
	for _, refusal := range []error{outbound.ErrPrivateAddress, outbound.ErrOwnAddress} {
		if errors.Is(err, refusal) {
			return outbound.Refusal("card_url", refusal)
		}
	}
	if ctx.Err() != nil {
		return errTooSlow
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return unusable("card_unreachable", "the card's host name does not resolve")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return unusable("card_unreachable", "the card's server has no valid TLS certificate")
	}
	return errUnreachable
}
