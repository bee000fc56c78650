package app

import "github.com/agora/agora/internal/web"

func (a *App) accountPageDeps() web.AccountDeps { return web.AccountDeps{Dashboard: a.dashboard} }
