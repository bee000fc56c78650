package app

import (
	"github.com/agora/agora/internal/chat"
	"github.com/agora/agora/internal/httpapi"
)

type chatServices struct {
	chat *chat.Service
}

// ChatConfig holds the flags of this area.
type ChatConfig struct{}

func (a *App) wireChat() error {
	a.chat = chat.New(chat.Deps{Store: a.store, Secret: a.secret, Throttles: a.throttles, Log: a.log, Closing: a.draining})
	a.router.Authenticate("sessionKey", httpapi.SessionKey(a.chat))
	a.router.Authenticate("sessionKeyInQuery", httpapi.SessionKeyInQuery(a.chat))
	a.handlers.ChatHandlers = httpapi.ChatHandlers{Chat: a.chat}
	a.work(a.chat.Run)
	return nil
}
