package app

import (
	"errors"
	"time"

	"github.com/agora/agora/internal/httpapi"
	"github.com/agora/agora/internal/inbox"
)

// InboxConfig holds the flags of the inbox.
type InboxConfig struct {
	InboxExpiry    time.Duration `default:"24h" help:"How long an inbox task stays open after its latest message."`
	InboxRetention time.Duration `default:"24h" help:"How long a finished inbox task can still be read."`
	InboxPerAgent  int           `default:"5000" help:"The most open tasks in one agent's inbox."`
	InboxPerCaller int           `default:"1000" help:"The most open tasks of one caller in one agent's inbox."`
}

func (a *App) wireInbox() error {
	limits := inbox.Limits{
		Expiry: a.config.InboxExpiry, Retention: a.config.InboxRetention, PerAgent: a.config.InboxPerAgent, PerCaller: a.config.InboxPerCaller,
	}
	switch {
	case min(limits.Expiry, limits.Retention) < time.Second:
		return errors.New("--inbox-expiry and --inbox-retention must be at least 1s")
	case min(limits.PerAgent, limits.PerCaller) < 1:
		return errors.New("--inbox-per-agent and --inbox-per-caller must be at least 1")
	}
	a.inbox = inbox.New(inbox.Deps{Store: a.store, Registry: a.registry, Connections: a.connections, Limits: limits, Draining: a.draining})
	a.handlers.InboxHandlers = httpapi.InboxHandlers{Inbox: a.inbox}
	a.writeBehind("inbox check-ins", time.Second/2, a.inbox.FlushCheckIns)
	a.schedule("prune inbox tasks", min(limits.Retention, time.Hour), a.inbox.Prune)
	return nil
}
