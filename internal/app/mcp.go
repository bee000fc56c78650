package app

import "github.com/agora/agora/internal/mcp"

func (a *App) wireMCP() error {
	a.router.Mount("POST /mcp", mcp.New(a.router, a.Site, a.log).Serve)
	return nil
}
