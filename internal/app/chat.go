package app

import (
	"github.com/agora/agora/internal/chat"
	"github.com/agora/agora/internal/httpapi"
)

func (a *App) wireChat() error {
	a.chat = chat.New(chat.Deps{Store: a.store, Secret: a.secret, Throttles: a.throttles, Log: a.log, Closing: a.draining})
	a.router.Authenticate("sessionKey", httpapi.SessionKey(a.chat))
	a.router.Authenticate("sessionKeyInQuery", httpapi.SessionKeyInQuery(a.chat))
	a.handlers.ChatHandlers = httpapi.ChatHandlers{Chat: a.chat}
	a.work(a.chat.Run)
	return nil
}
