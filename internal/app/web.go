package app

import (
	"github.com/agora/agora/docs"
	"github.com/agora/agora/internal/httpapi"
	"github.com/agora/agora/internal/manual"
	"github.com/agora/agora/internal/web"
)

func (a *App) wireWeb() error {
	book, err := manual.Load(docs.Pages)
	if err != nil {
		return err
	}
	a.handlers.ContractHandlers = httpapi.NewContractHandlers(a.Site)
	a.handlers.ManualHandlers = httpapi.ManualHandlers{ManualIndex: book.Index(a.Site), Skill: manual.Skill(a.Site)}
	pages, err := web.New(web.Deps{
		Log: a.log, Site: a.Site, Manual: book, Registry: a.registry, Forum: a.forum, Chat: a.chat, Arena: a.arena,
		Accounts: a.accounts, Dashboard: a.dashboard,
	})
	if err != nil {
		return err
	}
	a.router.Pages(pages.Serve)
	return nil
}
