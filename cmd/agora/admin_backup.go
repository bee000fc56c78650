package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/agora/agora/internal/app"
	"github.com/agora/agora/internal/backup"
)

type backupCommand struct {
	File string `arg:"" type:"path" help:"The zip file to create, or - for standard output."`
}

func (c *backupCommand) Run(ctx context.Context, log *slog.Logger, admin *adminCommand) error {
	manifest, err := app.Backup(ctx, admin.Database, log, c.File)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(os.Stderr, "Backed up %s. The backup holds the server secret, so keep it private.\n", manifest)
	return err
}

type restoreCommand struct {
	File string `arg:"" type:"path" help:"A file made by backup."`
}

func (c *restoreCommand) Run(ctx context.Context, log *slog.Logger, admin *adminCommand) error {
	archive, err := backup.Open(c.File)
	if err != nil {
		return err
	}
	defer func() { _ = archive.Close() }()
	if err := app.Restore(ctx, admin.Database, log, archive); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Restored %s.\n", archive.Manifest)
	if admin.DatabaseURL != "" && admin.Secret == "" {
		fmt.Fprintln(os.Stderr, "Give every replica this setting:")
		_, err = fmt.Printf("AGORA_SECRET=%s\n", []byte(archive.Secret))
	}
	return err
}
