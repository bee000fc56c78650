// Package postgres runs a real PostgreSQL as a child process, reachable only
// through a private Unix socket in Agora's data folder.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	databaseName = "agora"
	superuser    = "agora"

	pollInterval    = 3 * time.Millisecond
	minRestartDelay = 50 * time.Millisecond
	maxRestartDelay = 10 * time.Second
)

// Options says where and how to run PostgreSQL.
type Options struct {
	// Dir is Agora's data folder. The cluster lives in a subfolder.
	Dir string
	// Settings are PostgreSQL settings that override the defaults. They cannot
	// change where the server listens.
	Settings map[string]string
	// Log receives PostgreSQL's output. Nil discards it.
	Log *slog.Logger
}

// Server is a running PostgreSQL. It is restarted whenever it dies, until Stop.
type Server struct {
	cluster *cluster
	pid     atomic.Int64
	stop    context.CancelFunc
	stopped chan struct{}
	stopErr error // set before stopped closes
}

// Start creates the cluster if needed, starts PostgreSQL and returns once the
// database "agora" accepts queries. ctx bounds only the start: the server runs
// until Stop, so that callers can still write while they shut down.
func Start(ctx context.Context, opts Options) (*Server, error) {
	c, err := openCluster(ctx, opts)
	if err != nil {
		return nil, err
	}
	first, err := startPostmaster(ctx, c)
	if err != nil {
		return nil, errors.Join(err, c.close())
	}

	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	s := &Server{cluster: c, stop: stop, stopped: make(chan struct{})}
	s.pid.Store(int64(first.pid()))
	go func() {
		defer close(s.stopped)
		s.stopErr = errors.Join(s.supervise(running, first), c.close())
	}()

	if err := s.ensureDatabase(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("create database %q: %w", databaseName, err), s.Stop())
	}
	return s, nil
}

// URL returns the pgx URL of the database "agora". It holds across restarts.
func (s *Server) URL() string { return s.DatabaseURL(databaseName) }

// DatabaseURL returns the pgx URL of the named database.
func (s *Server) DatabaseURL(name string) string { return s.cluster.socket.url(name) }

// PID returns the process id of the latest postmaster.
func (s *Server) PID() int { return int(s.pid.Load()) }

// Stop disconnects all clients, waits for PostgreSQL to exit and frees the data
// folder. It is safe to call more than once.
func (s *Server) Stop() error {
	s.stop()
	<-s.stopped
	return s.stopErr
}

// supervise keeps a postmaster running until ctx ends, then shuts it down.
func (s *Server) supervise(ctx context.Context, current *postmaster) error {
	delay := minRestartDelay
	for {
		upSince := time.Now()
		select {
		case <-ctx.Done():
			return current.shutDown()
		case <-current.exited:
		}
		if time.Since(upSince) > maxRestartDelay {
			delay = minRestartDelay
		}

		for err := current.failure(); err != nil; {
			s.cluster.log.Error("PostgreSQL is down; restarting it", "in", delay, "error", err)
			if pause(ctx, delay) != nil {
				return nil //nolint:nilerr // being stopped is no failure
			}
			delay = min(2*delay, maxRestartDelay)
			current, err = startPostmaster(ctx, s.cluster)
		}
		s.pid.Store(int64(current.pid()))
		s.cluster.log.Info("PostgreSQL is running again", "pid", current.pid())
	}
}

func (s *Server) ensureDatabase(ctx context.Context) error {
	conn, err := pgx.Connect(ctx, s.DatabaseURL("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)

	var exists bool
	err = conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", databaseName).Scan(&exists)
	if err != nil || exists {
		return err
	}
	_, err = conn.Exec(ctx, "CREATE DATABASE "+databaseName)
	return err
}

// pause waits for d, or returns ctx's error if that ends first.
func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
