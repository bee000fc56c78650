package batch

import (
	"context"
	"log/slog"
	"time"
)

const behindBy = 500 * time.Millisecond

// WriteBehind calls flush twice a second until ctx ends, and once more after that.
func WriteBehind(ctx context.Context, log *slog.Logger, what string, flush func(context.Context) error) {
	tick := time.NewTicker(behindBy)
	defer tick.Stop()
	for last := false; !last; {
		select {
		case <-tick.C:
		case <-ctx.Done():
			last = true
		}
		flushing, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
		if err := flush(flushing); err != nil {
			log.Warn("could not write behind", "what", what, "error", err)
		}
		cancel()
	}
}
