package app

type relayServices struct{}

func (a *App) wireRelay() error { return nil }
