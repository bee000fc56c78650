package postgres

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// attachTimeout bounds the wait for a server that another process is starting.
const attachTimeout = time.Minute

// Attach returns the URL of the database in opts.Dir. It uses the folder's
// running server, or else starts one that runs until release. It never creates
// a cluster.
func Attach(ctx context.Context, opts Options) (url string, release func() error, err error) {
	f, err := newFolder(opts.Dir)
	if err != nil {
		return "", nil, err
	}
	major, err := f.majorVersion()
	if err != nil {
		return "", nil, err
	}
	if major == noCluster {
		return "", nil, fmt.Errorf("there is no database in %s: check --data-dir, or run `agora serve` once to create it", f.root)
	}

	// The folder's holder may be starting or stopping, so try both ways until one works.
	deadline := time.Now().Add(attachTimeout)
	for {
		server, err := Start(ctx, opts)
		if err == nil {
			return server.URL(), server.Stop, nil
		}
		if !errors.Is(err, ErrInUse) {
			return "", nil, err
		}
		url, release, err = joinRunning(ctx, f)
		if err == nil {
			return url, release, nil
		}
		if time.Now().After(deadline) {
			return "", nil, fmt.Errorf("another Agora holds %s, but its database does not answer: %w", f.root, err)
		}
		if err := pause(ctx, minRestartDelay); err != nil {
			return "", nil, err
		}
	}
}

func joinRunning(ctx context.Context, f folder) (url string, release func() error, err error) {
	s, err := openSocketDir(f.data())
	if err != nil {
		return "", nil, err
	}
	url = s.url(databaseName)
	conn, err := pgx.Connect(ctx, url)
	if err == nil {
		err = conn.Close(ctx)
	}
	if err != nil {
		return "", nil, errors.Join(err, s.close())
	}
	return url, s.close, nil
}
