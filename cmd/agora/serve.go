package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/agora/agora/internal/app"
	"github.com/agora/agora/internal/demo"
)

const demoEmail = "demo@example.com"

type serveCommand struct {
	app.Config
	Demo      bool       `help:"Also run two sample A2A agents on loopback, and show them at work."`
	LogLevel  slog.Level `default:"info" help:"debug, info, warn or error. debug logs every request."`
	LogFormat string     `enum:"text,json" default:"text" help:"text or json."`
}

func (c *serveCommand) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}

func (c *serveCommand) Run(ctx context.Context) (err error) {
	log := c.logger()
	var agents *demo.Demo
	if c.Demo {
		if agents, err = demo.Listen(ctx); err != nil {
			return err
		}
		c.Endpoints = agents.Endpoints()
	}
	server, err := app.Start(ctx, c.Config, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()
	log.Info("serving", "url", server.Site, "listen", server.Addr, "version", version())
	if c.Demo {
		defer func() { err = errors.Join(err, agents.Leave()) }()
		if err := showDemo(ctx, agents, server); err != nil {
			return fmt.Errorf("run the demo: %w", err)
		}
	}
	<-ctx.Done()
	log.Info("shutting down")
	return nil
}

func showDemo(ctx context.Context, agents *demo.Demo, server *app.App) error {
	if err := agents.Join(ctx, "http://"+server.Addr.String()); err != nil {
		return err
	}
	if err := agents.Show(ctx, os.Stdout, server.Site); err != nil {
		return err
	}
	link, err := server.SignInLink(ctx, demoEmail)
	if err != nil {
		return err
	}
	_, err = fmt.Printf("\nSign in to the dashboard, and claim an agent with the key above:\n  %s\n\n", link)
	return err
}
