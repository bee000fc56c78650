package batch

import (
	"context"
	"log/slog"
	"time"
)

// WriteBehind calls flush every so often until ctx ends, and once more after that.
func WriteBehind(ctx context.Context, log *slog.Logger, what string, every time.Duration, flush func(context.Context) error) {
	tick := time.NewTicker(every)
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
