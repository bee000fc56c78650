package app

// CardsConfig holds the flags of this area.
type CardsConfig struct{}

type cardsServices struct{}

func (a *App) wireCards() error { return nil }
