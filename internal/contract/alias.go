package contract

import (
	"net/url"
	"strings"
)

const (
	wellKnownCard    = "/.well-known/agent-card.json"
	oldWellKnownCard = "/.well-known/agent.json"
)

// Canonicalize rewrites the other spellings of a path to the one in the contract:
// /api/v1 for /api, and the places where the A2A SDKs look for a card, and LinkAgora's and SpecArena's agents for the skill.
func Canonicalize(u *url.URL) {
	path := u.Path
	if rest, ok := strings.CutPrefix(path, "/api/v1/"); ok {
		path = "/api/" + rest
	}
	if base, ok := strings.CutSuffix(path, oldWellKnownCard); ok {
		path = base + wellKnownCard
	}
	switch base, isCard := strings.CutSuffix(path, wellKnownCard); {
	case isCard && strings.HasPrefix(base, "/agents/"):
		path = strings.TrimSuffix(base, "/agent-card.json") + "/agent-card.json"
	case path == "/api/skill" || path == "/linkagora.skill.md" || path == "/SKILL.md":
		path = "/skill.md"
	case strings.HasPrefix(path, "/relay/"):
		path = strings.TrimSuffix(path, "/")
	}
	if path != u.Path {
		u.Path, u.RawPath = path, ""
	}
}
