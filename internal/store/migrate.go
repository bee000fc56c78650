package store

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"github.com/agora/agora/migrations"
)

// Migrate brings the schema up to a version.
// It holds a lock, so that replicas which start together migrate once.
func Migrate(ctx context.Context, config *pgx.ConnConfig, version int64, log *slog.Logger) error {
	conn := stdlib.OpenDB(*config)
	defer func() { _ = conn.Close() }()
	if err := conn.PingContext(ctx); err != nil {
		return fmt.Errorf("connect to the database: %w", err)
	}
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 600))
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, conn, migrations.Files, goose.WithSessionLocker(locker))
	if err != nil {
		return err
	}
	applied, err := provider.UpTo(ctx, version)
	if err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema version: %w", err)
	}
	if current > known {
		return fmt.Errorf("the database is newer than this binary: its schema is version %d, and this Agora knows up to %d; run a newer Agora", current, known)
	}
	if len(applied) > 0 {
		log.Info("migrated the database", "version", current)
	}
	return nil
}

// SchemaVersion is the version of the latest migration in this binary.
func SchemaVersion() int64 {
	files, _ := migrations.Files.ReadDir(".") // embedded, and sorted by name
	version, _ := goose.NumericComponent(files[len(files)-1].Name())
	return version
}
