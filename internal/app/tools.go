package app

func (a *App) wireTools() error { return nil }
