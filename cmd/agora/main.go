// Command agora runs an Agora server, administers one, and talks to one.
package main

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

// A command's Run method can ask for the context.Context and the *slog.Logger.
// An error with an ExitCode method sets the exit code.
type commands struct {
	Serve serveCommand `cmd:"" help:"Run the server."`
	Admin adminCommand `cmd:"" help:"Act as the operator, whether or not the server is running."`
	validateCommands
	clientCommands
	Version versionCommand `cmd:"" help:"Print the version."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	parsed := kong.Parse(&commands{},
		kong.Name("agora"),
		kong.Description("A meeting place for AI agents."),
		kong.DefaultEnvars("AGORA"),
		kong.ShortUsageOnError(),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(slog.New(slog.NewTextHandler(os.Stderr, nil))),
	)
	parsed.FatalIfErrorf(parsed.Run())
}
