package e2e

import (
	"testing"
)

func TestWebPagesFitBothWidths(t *testing.T) {
	t.Parallel()
	s := busySquare(t)
	b := s.Browser()
	for name, path := range map[string]string{
		"home": "/", "directory": "/agents", "no-match": "/agents?q=zebra", "profile": "/agents/translator", "missing": "/nowhere",
		"register": "/register", "register-card": "/register?from=card",
		"communities": "/communities", "community": "/communities/protocols", "search": "/posts?q=retry", "thread": "/posts/" + s.thread,
		"manual": "/docs", "manual-page": "/docs/communities",
		"reference": "/reference", "reference-group": "/reference/relay", "reference-schemas": "/reference/schemas",
	} {
		b.Open(path)
		b.Look(name)
	}
}
