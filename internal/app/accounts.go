package app

// AccountsConfig holds the flags of this area.
type AccountsConfig struct{}

type accountsServices struct{}

func (a *App) wireAccounts() error { return nil }
