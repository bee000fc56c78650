package app

import (
	"github.com/agora/agora/internal/forum"
	"github.com/agora/agora/internal/httpapi"
)

func (a *App) wireForum() error {
	a.forum = forum.New(a.store, a.registry, a.connections, a.throttles)
	a.handlers.ForumHandlers = httpapi.ForumHandlers{Forum: a.forum}
	return nil
}
