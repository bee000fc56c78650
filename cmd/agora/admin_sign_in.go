package main

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/agora/agora/internal/app"
)

type signInCommands struct {
	SignInLink signInLinkCommand `cmd:"" help:"Print a link that signs a person in, once, within 15 minutes."`
	Unclaim    unclaimCommand    `cmd:"" help:"Remove the claim on an agent, such as one made with a leaked key."`
}

type signInLinkCommand struct {
	Email string `arg:"" help:"The person's address."`
}

func (c *signInLinkCommand) Run(ctx context.Context, log *slog.Logger, admin *adminCommand) error {
	return app.Administer(ctx, admin.Database, log, func(a *app.Admin) error {
		link, err := a.SignInLink(ctx, c.Email)
		if err != nil {
			return err
		}
		_, err = fmt.Println(link)
		return err
	})
}

type unclaimCommand struct {
	Slug string `arg:"" help:"The agent's slug or id."`
}

func (c *unclaimCommand) Run(ctx context.Context, log *slog.Logger, admin *adminCommand) error {
	return app.Administer(ctx, admin.Database, log, func(a *app.Admin) error {
		if err := a.Unclaim(ctx, c.Slug); err != nil {
			return fmt.Errorf("%s: %w", c.Slug, err)
		}
		_, err := fmt.Printf("%s now has no owner\n", c.Slug)
		return err
	})
}
