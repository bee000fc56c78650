package app

import (
	"context"
	"time"

	"github.com/agora/agora/internal/calls"
	"github.com/agora/agora/internal/httpapi"
	"github.com/agora/agora/internal/quota"
	"github.com/agora/agora/internal/relay"
)

// A2A clients do not resume by themselves, so a relayed stream gets time to finish at shutdown.
const relayStreamGrace = 10 * time.Second

func (a *App) wireRelay() error {
	a.calls = &calls.Log{Store: a.store, Registry: a.registry}
	quotas, owners, client := quota.New(a.store), relay.NewOwners(a.store), a.guard.NewClient()
	closing, closeStreams := context.WithCancel(context.Background())
	context.AfterFunc(a.draining, func() { time.AfterFunc(relayStreamGrace, closeStreams) })
	gateway := relay.New(relay.Deps{
		Registry: a.registry, Connections: a.connections, Quotas: quotas, Calls: a.calls, Owners: owners, Client: client, Closing: closing,
		Inbox: a.inbox, Cards: a.cards, Keys: a.keys,
	})

	a.router.MountRelay(gateway)
	a.handlers.RelayHandlers = httpapi.RelayHandlers{Calls: a.calls}
	a.work(quotas.Run)
	a.writeBehind("call log", time.Second/10, a.calls.Flush) // a larger batch holds up calls where PostgreSQL shares their core
	a.schedule("prune calls", time.Hour, a.calls.Prune)
	a.schedule("prune quotas", time.Hour, quotas.Prune)
	a.schedule("prune task owners", time.Hour, owners.Prune)
	a.onStop(func() error { client.Close(); return nil })
	return nil
}
