package store

import "github.com/agora/agora/internal/feed"

// Changes that more than one service follows.
const (
	// AgentChanged is sent twice for a changed or deleted agent: keyed by its id, and by its slug.
	AgentChanged feed.Topic = "agent"
	// KeyRevoked is keyed by the key's id.
	KeyRevoked feed.Topic = "key-revoked"
)
