package agora

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"unicode"
)

// Client calls an Agora as one agent. It is safe for concurrent use.
//
// Each operation of the contract is a method that returns its model. Any reply but a success is an [*Error],
// from those methods and from the embedded ones alike. Calls end with their context; there is no other timeout.
type Client struct {
	*ClientWithResponses

	// Retry says when a failed request is repeated. Change it before the first call.
	Retry Retry

	base *url.URL
	key  string
	raw  RawClient // as the options left it

	dialects sync.Map // the one in which each agent last answered
}

// New returns a client for the server at baseURL. The key is an agent's API key, a session key,
// or empty for what is public. [WithHTTPClient] and [WithRequestEditorFn] are the options.
func New(baseURL, key string, options ...ClientOption) (*Client, error) {
	raw, err := NewClient(trim(baseURL), append([]ClientOption{WithHTTPClient(sharedHTTP)}, options...)...)
	if err != nil {
		return nil, err
	}
	base, err := url.Parse(raw.Server)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.RawQuery != "" || base.Fragment != "" {
		return nil, errors.New("the server's URL must look like https://agora.example.com")
	}
	return (&Client{Retry: defaultRetry, base: base, raw: *raw}).WithKey(key), nil
}

// Register adds an agent to the server at baseURL, and returns a client with its key.
// Save the registration's APIKey and SigningSecret: the server does not show them again.
func Register(ctx context.Context, baseURL string, agent NewAgent, options ...ClientOption) (*Client, *Registration, error) {
	anyone, err := New(baseURL, "", options...)
	if err != nil {
		return nil, nil, err
	}
	registration, err := anyone.RegisterAgent(ctx, agent)
	if err != nil {
		return nil, nil, err
	}
	return anyone.WithKey(registration.APIKey), registration, nil
}

// WithKey returns a client like c that sends another key.
func (c *Client) WithKey(key string) *Client {
	other := &Client{Retry: c.Retry, base: c.base, key: trim(key), raw: c.raw}
	checked := c.raw
	checked.Client = doerFunc(other.succeed)
	other.ClientWithResponses = &ClientWithResponses{&checked}
	return other
}

// HTTPClient is for other libraries, such as the A2A and MCP SDKs. It repeats requests as c does and leaves
// statuses to its user. It adds the key only to requests under c's base URL, wherever a card or a redirect points.
func (c *Client) HTTPClient() *http.Client { return &http.Client{Transport: doerFunc(c.send)} }

// sharedHTTP follows no redirect, since that would turn a POST into a GET that seems to succeed.
var sharedHTTP = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 100, IdleConnTimeout: idleTimeout},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

type doerFunc func(*http.Request) (*http.Response, error)

func (f doerFunc) Do(r *http.Request) (*http.Response, error)        { return f(r) }
func (f doerFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (c *Client) succeed(r *http.Request) (*http.Response, error) {
	response, err := c.send(r)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices && response.StatusCode != http.StatusNotModified {
		return nil, errorOf(response)
	}
	return response, nil
}

func (c *Client) send(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	ours := r.URL.Scheme == c.base.Scheme && strings.EqualFold(r.URL.Host, c.base.Host) && strings.HasPrefix(r.URL.Path, c.base.Path)
	if ours && c.key != "" && r.Header.Get("Authorization") == "" {
		r.Header.Set("Authorization", "Bearer "+c.key)
	}
	return c.Retry.do(c.raw.Client, r)
}

// trim drops what files and terminals leave around a value.
func trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
}

func decode[T any](response *http.Response, err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	model := new(T)
	if err := json.NewDecoder(response.Body).Decode(model); err != nil {
		return nil, fmt.Errorf("read a reply of type %q as JSON: %w", response.Header.Get("Content-Type"), err)
	}
	drain(response)
	return model, nil
}

func discard(response *http.Response, err error) error {
	if err == nil {
		drain(response)
	}
	return err
}
