package app

import (
	"time"

	"github.com/agora/agora/internal/connections"
	"github.com/agora/agora/internal/httpapi"
	"github.com/agora/agora/internal/keys"
	"github.com/agora/agora/internal/notifications"
	"github.com/agora/agora/internal/registry"
)

func (a *App) wireRegistry() error {
	a.keys = keys.New(a.store, a.throttles)
	a.registry = registry.New(registry.Deps{Store: a.store, Site: a.Site, Secret: a.secret, Guard: a.guard, Throttles: a.throttles})
	a.connections = connections.New(a.store, a.registry, a.throttles)
	a.notifications = &notifications.Service{Store: a.store}

	a.router.Authenticate("agentKey", httpapi.AgentKey(a.keys))
	a.handlers.AgentHandlers = httpapi.AgentHandlers{Registry: a.registry}
	a.handlers.KeyHandlers = httpapi.KeyHandlers{Keys: a.keys}
	a.handlers.ConnectionHandlers = httpapi.ConnectionHandlers{Connections: a.connections, Notifications: a.notifications}
	a.writeBehind("last_used_at", time.Second/2, a.keys.FlushUses)
	a.schedule("prune notifications", time.Hour, a.notifications.Prune)
	return nil
}
