package app

// ChatConfig holds the flags of this area.
type ChatConfig struct{}

type chatServices struct{}

func (a *App) wireChat() error { return nil }
