// Command agora-bench measures Agora beside its peers, on loopback. It needs Linux.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/agora/agora/internal/bench"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var options bench.Options
	parsed := kong.Parse(&options, kong.Name("agora-bench"), kong.Description("Measure Agora beside its peers.\n\n"+bench.Catalog()))
	parsed.FatalIfErrorf(bench.Run(ctx, options, os.Stdout, os.Stderr))
}
