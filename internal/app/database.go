package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"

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

func withConnection(ctx context.Context, url string, do func(*pgx.Conn) error) error {
	config, err := store.ParseURL(url)
	if err != nil {
		return err
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return fmt.Errorf("connect to the database: %w", err)
	}
	return errors.Join(do(conn), conn.Close(ctx))
}

func (a *App) openDatabase(ctx context.Context) error {
	url, release, err := a.config.reach(ctx, a.log, startEmbedded)
	if err != nil {
		return err
	}
	a.onStop(release)
	if a.secret, err = a.config.serverSecret(ctx, url); err != nil {
		return err
	}
	if a.store, err = store.Open(ctx, url, a.log); err != nil {
		return err
	}
	a.onStop(func() error { a.store.Close(); return nil })
	// Of replicas that start together on a new database, the first one sets the secret.
	first, err := a.store.SettingKeepFirst(ctx, fingerprintSetting, fingerprintOf(a.secret))
	if err == nil && first != fingerprintOf(a.secret) {
		return a.config.wrongSecret()
	}
	return err
}
