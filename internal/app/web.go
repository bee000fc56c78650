package app

import "github.com/agora/agora/internal/web"

func (a *App) wireWeb() error {
	pages, err := web.New(web.Deps{
		Log: a.log, Site: a.Site, Registry: a.registry, Forum: a.forum, Accounts: a.accounts, AccountDeps: a.accountPageDeps(),
	})
	if err != nil {
		return err
	}
	a.router.Pages(pages.Serve)
	return nil
}
