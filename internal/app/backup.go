package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/agora/agora/internal/backup"
	"github.com/agora/agora/internal/postgres"
)

// Backup writes the site to a new file, or for "-" to standard output. It never migrates, so it can come before an upgrade.
func Backup(ctx context.Context, database Database, log *slog.Logger, path string) (m backup.Manifest, err error) {
	if _, err := os.Lstat(path); err == nil && path != "-" {
		return m, fmt.Errorf("%s already exists; choose another name", path)
	}
	err = database.connect(ctx, log, postgres.Attach, func(conn *pgx.Conn) error {
		serverSecret, err := database.knownSecret()
		if err != nil {
			return err
		}
		if err := database.checkSecret(ctx, conn, serverSecret); err != nil {
			return err
		}
		write := func(to io.Writer) (err error) { m, err = backup.Write(ctx, conn, serverSecret, to); return err }
		if path == "-" {
			return write(os.Stdout)
		}
		return writeDurably(path, write)
	})
	return m, err
}

// Restore fills an unused database from a backup, and keeps the secret in the data folder if that is its place.
func Restore(ctx context.Context, database Database, log *slog.Logger, from *backup.Archive) error {
	given := strings.TrimSpace(database.Secret)
	if given != "" && !bytes.Equal([]byte(given), from.Secret) {
		return errors.New("AGORA_SECRET is not the secret in this backup; unset it, and the backup's is used")
	}
	return database.connect(ctx, log, startEmbedded, func(conn *pgx.Conn) error {
		if err := from.Restore(ctx, conn, log); err != nil || given != "" || database.DatabaseURL != "" {
			return err
		}
		return database.saveSecret(from.Secret)
	})
}

// connect opens one connection for the length of do.
func (d Database) connect(ctx context.Context, log *slog.Logger, embedded launcher, do func(*pgx.Conn) error) (err error) {
	url, release, err := d.reach(ctx, log, embedded)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	return withConnection(ctx, url, do)
}
