package app

import "github.com/agora/agora/internal/httpapi"

func (a *App) wireTools() error {
	a.handlers.ToolHandlers = httpapi.NewToolHandlers(a.Site)
	return nil
}
