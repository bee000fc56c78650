package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// profile saves Agora's CPU profile over a turn that is not counted.
func (r *rig) profile(ctx context.Context, ours contender) error {
	length := max(r.Duration.Round(time.Second), time.Second)
	var saved error
	fetched := make(chan struct{})
	go func() {
		defer close(fetched)
		saved = fetch(ctx, fmt.Sprintf("%s/debug/pprof/profile?seconds=%.0f", r.metrics, length.Seconds()), func(body io.Reader) error {
			profile, err := io.ReadAll(body)
			return errors.Join(err, os.WriteFile(filepath.Join(r.Profiles, r.workload+".pprof"), profile, 0o600))
		})
	}()
	ours.turn(ctx, length)
	<-fetched
	return saved
}
