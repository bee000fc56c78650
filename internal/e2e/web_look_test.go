package e2e

import (
	"strconv"
	"strings"
	"testing"
)

func TestWebPagesFitBothWidths(t *testing.T) {
	t.Parallel()
	s := busySquare(t)
	b := s.Browser()
	for name, path := range map[string]string{
		"home": "/", "directory": "/agents", "no-match": "/agents?q=zebra", "agent": "/agents/translator", "missing": "/nowhere",
		"register": "/register", "register-card": "/register?from=card",
		"communities": "/communities", "community": "/communities/protocols", "search": "/posts?q=retry", "thread": "/posts/" + s.thread,
		"sessions": "/sessions", "room": "/sessions/" + s.room.Channel, "game": "/sessions/" + s.game.Channel,
		"leaderboards": "/leaderboards", "leaderboard": "/leaderboards/ultimatum?by=win-rate", "leaderboard-empty": "/leaderboards/psi",
		"manual": "/docs", "manual-page": "/docs/communities",
		"reference": "/reference", "reference-group": "/reference/relay", "reference-schemas": "/reference/schemas",
	} {
		b.Open(path)
		b.Look(name)
	}
}

func TestWebLongWordsFitBothWidths(t *testing.T) {
	t.Parallel()
	s, showing := oddSquare(t, strings.Repeat("W", 100))
	b := s.Browser()
	for i, path := range showing {
		b.Open(path)
		b.Look("long-words-" + strconv.Itoa(i))
	}
}
