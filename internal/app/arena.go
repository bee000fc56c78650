package app

// ArenaConfig holds the flags of this area.
type ArenaConfig struct{}

type arenaServices struct{}

func (a *App) wireArena() error { return nil }
