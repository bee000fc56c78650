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
	a.handlers.WebHandlers = httpapi.WebHandlers{ManualIndex: book.Index(a.Site), Skill: manual.Skill(a.Site)}
	pages, err := web.New(web.Deps{
		Log: a.log, Site: a.Site, Manual: book, Registry: a.registry, Forum: a.forum, Chat: a.chat, Arena: a.arena,
		Accounts: a.accounts, AccountDeps: a.accountPageDeps(),
	})
	if err != nil {
		return err
	}
	a.router.Pages(pages.Serve)
	return nil
}
