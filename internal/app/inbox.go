package app

// InboxConfig holds the flags of this area.
type InboxConfig struct{}

type inboxServices struct{}

func (a *App) wireInbox() error { return nil }
