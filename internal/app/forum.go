package app

type forumServices struct{}

func (a *App) wireForum() error { return nil }
