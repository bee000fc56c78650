package main

import (
	"context"
	"log/slog"

	"github.com/agora/agora/internal/app"
)

type serveCommand struct {
	app.Config
}

func (c *serveCommand) Run(ctx context.Context, log *slog.Logger) error {
	server, err := app.Start(ctx, c.Config, log)
	if err != nil {
		return err
	}
	log.Info("serving", "url", server.Site, "listen", server.Addr)
	<-ctx.Done()
	log.Info("shutting down")
	return server.Stop()
}
