package app

import (
	"context"
	"log/slog"

	"github.com/agora/agora/internal/postgres"
	"github.com/agora/agora/internal/store"
)

// A launcher gives the URL of the embedded database, which holds until release.
type launcher func(context.Context, postgres.Options) (url string, release func() error, err error)

func startEmbedded(ctx context.Context, options postgres.Options) (url string, release func() error, err error) {
	server, err := postgres.Start(ctx, options)
	if err != nil {
		return "", nil, err
	}
	return server.URL(), server.Stop, nil
}

// reach gives the URL of the outside database if there is one, or else of the embedded one.
func (d Database) reach(ctx context.Context, log *slog.Logger, embedded launcher) (url string, release func() error, err error) {
	if d.DatabaseURL != "" {
		return d.DatabaseURL, func() error { return nil }, nil
	}
	dir, err := d.Dir()
	if err != nil {
		return "", nil, err
	}
	return embedded(ctx, postgres.Options{Dir: dir, Log: log})
}

func (a *App) openDatabase(ctx context.Context) error {
	url, release, err := a.config.reach(ctx, a.log, startEmbedded)
	if err != nil {
		return err
	}
	a.onStop(release)
	if a.secret, err = a.config.serverSecret(); err != nil {
		return err
	}
	if a.store, err = store.Open(ctx, url, a.log); err != nil {
		return err
	}
	a.onStop(func() error { a.store.Close(); return nil })
	first, err := a.store.SettingKeepFirst(ctx, fingerprintSetting, fingerprintOf(a.secret))
	if err == nil && first != fingerprintOf(a.secret) {
		return a.config.wrongSecret()
	}
	return err
}
