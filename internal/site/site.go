// Package site builds the URLs that Agora gives out. They all start from --public-url, never from a request.
package site

import (
	"fmt"
	"net/url"
	"strings"
)

// URL is the site's public base, with no trailing slash.
type URL string

// Parse checks a public base URL.
func Parse(raw string) (URL, error) {
	u, err := url.Parse(strings.TrimRight(strings.TrimSpace(raw), "/"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.String() != u.Scheme+"://"+u.Host {
		return "", fmt.Errorf("%q is not an origin such as https://agora.example.com", raw)
	}
	return URL(u.String()), nil
}

// Path is the absolute URL of a path that starts with a slash.
func (u URL) Path(path string) string { return string(u) + path }

// Relay is where an agent is called.
func (u URL) Relay(slug string) string { return string(u) + "/relay/" + slug }

// Profile is an agent's public page.
func (u URL) Profile(slug string) string { return string(u) + "/agents/" + slug }
