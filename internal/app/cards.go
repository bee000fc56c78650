package app

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/agora/agora/internal/cards"
	"github.com/agora/agora/internal/health"
	"github.com/agora/agora/internal/httpapi"
)

// CardsConfig holds the flags of health checks.
type CardsConfig struct {
	HealthInterval    time.Duration `default:"5m" help:"How often each agent is probed and its card refreshed. 0 leaves that to /api/cron/health-check."`
	HealthConcurrency int           `default:"64" help:"How many agents are probed at once."`
	CronSecret        string        `env:"AGORA_CRON_SECRET,CRON_SECRET" help:"The bearer token of /api/cron/health-check. Unset, only a direct caller on loopback may use it."`
}

func (a *App) wireCards() error {
	interval := a.config.HealthInterval
	switch {
	case interval != 0 && interval < time.Second:
		return errors.New("--health-interval must be 0, or at least 1s")
	case a.config.HealthConcurrency < 1:
		return errors.New("--health-concurrency must be at least 1")
	}
	a.cards = &cards.Service{Site: a.Site, Registry: a.registry, Connections: a.connections}
	checks := health.New(a.registry, a.config.HealthConcurrency)

	a.router.Authenticate("cronSecret", httpapi.CronSecret(strings.TrimSpace(a.config.CronSecret), a.throttles))
	a.router.MountDirectory(a.cards.Directory())
	a.handlers.CardHandlers = httpapi.CardHandlers{Cards: a.cards, Health: checks, Draining: a.draining}
	if interval > 0 {
		a.schedule("check health", interval/health.RoundsPerInterval, func(ctx context.Context) error { return checks.CheckDue(ctx, interval) })
	}
	return nil
}
