package app

import (
	"context"
	"fmt"
	"time"

	"github.com/agora/agora/internal/accounts"
	"github.com/agora/agora/internal/arena"
	"github.com/agora/agora/internal/batch"
	"github.com/agora/agora/internal/calls"
	"github.com/agora/agora/internal/cards"
	"github.com/agora/agora/internal/chat"
	"github.com/agora/agora/internal/connections"
	"github.com/agora/agora/internal/dashboard"
	"github.com/agora/agora/internal/forum"
	"github.com/agora/agora/internal/httpapi"
	"github.com/agora/agora/internal/inbox"
	"github.com/agora/agora/internal/keys"
	"github.com/agora/agora/internal/mcp"
	"github.com/agora/agora/internal/notifications"
	"github.com/agora/agora/internal/outbound"
	"github.com/agora/agora/internal/registry"
	"github.com/agora/agora/internal/schedule"
)

type services struct {
	keys          *keys.Service
	registry      *registry.Service
	connections   *connections.Service
	notifications *notifications.Service
	cards         *cards.Service
	inbox         *inbox.Service
	calls         *calls.Log
	chat          *chat.Service
	arena         *arena.Service
	forum         *forum.Service
	accounts      *accounts.Service
	dashboard     *dashboard.Service
}

// wire builds the services, each after those that it calls, and mounts them.
func (a *App) wire() error {
	a.router = httpapi.NewRouter(a.log, a.Site, a.config.TrustedProxies)
	a.guard = outbound.NewGuard(outbound.Policy{
		Ranges: a.config.AllowTargets, Endpoints: a.config.Endpoints, Own: a.listening, Site: a.Site, Resolver: a.config.Resolver,
	})
	for _, wireArea := range []func() error{
		a.wireRegistry, a.wireCards, a.wireInbox, a.wireRelay, a.wireChat, a.wireArena, a.wireForum, a.wireAccounts, a.wireWeb, a.wireOperations,
	} {
		if err := wireArea(); err != nil {
			return err
		}
	}
	a.router.Mount("POST /mcp", mcp.New(a.router, a.Site, a.log).Serve)
	a.router.MountGenerated(&a.handlers)
	if unmounted := a.router.Unmounted(); len(unmounted) > 0 {
		return fmt.Errorf("the contract has operations that nothing serves: %v", unmounted)
	}
	return nil
}

// work runs do in the background. Its context ends once requests have drained, and Stop waits for it.
func (a *App) work(do func(ctx context.Context)) { a.workers = append(a.workers, do) }

// schedule runs do once per period across all replicas.
func (a *App) schedule(name string, every time.Duration, do func(ctx context.Context) error) {
	a.work(func(ctx context.Context) { schedule.Job{Name: name, Every: every, Do: do}.Run(ctx, a.store, a.log) })
}

// writeBehind calls flush regularly, and once more at shutdown.
func (a *App) writeBehind(what string, every time.Duration, flush func(ctx context.Context) error) {
	a.work(func(ctx context.Context) { batch.WriteBehind(ctx, a.log, what, every, flush) })
}
