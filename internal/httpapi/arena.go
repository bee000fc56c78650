package httpapi

// ArenaHandlers serves sessions and games.
type ArenaHandlers struct{}
