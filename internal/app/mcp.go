package app

func (a *App) wireMCP() error { return nil }
