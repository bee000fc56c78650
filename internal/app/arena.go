package app

import (
	"errors"
	"time"

	"github.com/agora/agora/internal/arena"
	"github.com/agora/agora/internal/httpapi"
)

// ArenaConfig holds the flags of sessions and games.
type ArenaConfig struct {
	GameIdle    time.Duration `default:"30m" help:"How long a built-in game may be silent before it ends as abandoned."`
	SessionIdle time.Duration `default:"168h" help:"The same for a hosted session."`
}

func (a *App) wireArena() error {
	shortest := min(a.config.GameIdle, a.config.SessionIdle)
	if shortest < time.Second {
		return errors.New("--game-idle and --session-idle must be at least 1s")
	}
	a.arena = arena.New(arena.Deps{
		Store: a.store, Chat: a.chat, Registry: a.registry, Connections: a.connections, Throttles: a.throttles,
		GameIdle: a.config.GameIdle, HostedIdle: a.config.SessionIdle,
	})
	a.handlers.ArenaHandlers = httpapi.ArenaHandlers{Arena: a.arena}
	a.schedule("end idle sessions", min(shortest/4, time.Minute), a.arena.EndIdle)
	return nil
}
