package main

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/alecthomas/kong"

	"github.com/agora/agora/internal/app"
	"github.com/agora/agora/internal/registry"
)

type adminCommand struct {
	app.Database
	Verify    standingCommand `cmd:"" help:"Give an agent the verified trust level."`
	Unverify  standingCommand `cmd:"" help:"Take the verified trust level away."`
	Suspend   standingCommand `cmd:"" help:"Hide an agent and refuse its keys."`
	Unsuspend standingCommand `cmd:"" help:"Let a suspended agent back in."`
	NewKey    newKeyCommand   `cmd:"" help:"Print a new API key for an agent whose keys are lost."`
	Backup    backupCommand   `cmd:"" help:"Copy the whole site, its secret included, to a file."`
	Restore   restoreCommand  `cmd:"" help:"Fill a new data folder or an empty database from a backup."`
	signInCommands
}

type standingCommand struct {
	Slug string `arg:"" help:"The agent's slug or id."`
}

func (c *standingCommand) Run(ctx context.Context, log *slog.Logger, admin *adminCommand, parsed *kong.Context) error {
	verdict := map[string]struct {
		standing registry.Standing
		outcome  string
	}{
		"verify":    {registry.Standing{Verified: new(true)}, "verified"},
		"unverify":  {registry.Standing{Verified: new(false)}, "not verified"},
		"suspend":   {registry.Standing{Suspended: new(true)}, "suspended"},
		"unsuspend": {registry.Standing{Suspended: new(false)}, "not suspended"},
	}[parsed.Selected().Name]
	return app.Administer(ctx, admin.Database, log, func(a *app.Admin) error {
		if err := a.SetStanding(ctx, c.Slug, verdict.standing); err != nil {
			return fmt.Errorf("%s: %w", c.Slug, err)
		}
		_, err := fmt.Printf("%s is now %s\n", c.Slug, verdict.outcome)
		return err
	})
}

type newKeyCommand struct {
	Slug string `arg:"" help:"The agent's slug or id."`
}

func (c *newKeyCommand) Run(ctx context.Context, log *slog.Logger, admin *adminCommand) error {
	return app.Administer(ctx, admin.Database, log, func(a *app.Admin) error {
		key, err := a.NewKey(ctx, c.Slug)
		if err != nil {
			return fmt.Errorf("%s: %w", c.Slug, err)
		}
		_, err = fmt.Println(key)
		return err
	})
}
