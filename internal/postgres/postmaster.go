package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// shutdownTimeout leaves room for the closing checkpoint on a slow disk.
const shutdownTimeout = time.Minute

// postmaster is one run of PostgreSQL's main process.
type postmaster struct {
	*child
	output *serverLog
}

// startPostmaster returns once the server accepts connections.
func startPostmaster(ctx context.Context, c *cluster) (*postmaster, error) {
	p, err := launchPostmaster(ctx, c)
	if err != nil {
		return nil, fmt.Errorf("start PostgreSQL: %w", err)
	}
	for {
		if file := readPIDFile(c.folder); file.pid == p.pid() && file.ready {
			return p, nil
		}
		select {
		case <-p.exited:
			return nil, p.failure()
		case <-ctx.Done():
			return nil, errors.Join(ctx.Err(), p.shutDown())
		case <-time.After(pollInterval):
		}
	}
}

func launchPostmaster(ctx context.Context, c *cluster) (*postmaster, error) {
	data, err := c.clearPreviousRun(ctx)
	if err != nil {
		return nil, err
	}
	defer data.Close() // the server's processes keep the lock

	// With a pipe of our own, waiting for the postmaster does not wait for its backends.
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	output := forwardLog(reader, c.log)

	cmd := c.account.command(data, filepath.Join(c.binDir, "postgres"), c.postmasterArgs()...)
	cmd.Stdout, cmd.Stderr = writer, writer
	started, err := startChild(cmd)
	if err != nil {
		return nil, err
	}
	return &postmaster{started, output}, nil
}

// failure describes why the postmaster, which has exited, did so.
func (p *postmaster) failure() error {
	return fmt.Errorf("PostgreSQL exited (%s):\n%s", p.cmd.ProcessState, p.output.lastLines())
}

// shutDown does a fast shutdown: it rolls back open transactions and checkpoints.
func (p *postmaster) shutDown() error {
	p.output.expectShutdown()
	_ = p.cmd.Process.Signal(syscall.SIGINT) // fails only if it has exited
	select {
	case <-p.exited:
		if p.exitErr != nil {
			return p.failure()
		}
		return nil
	case <-time.After(shutdownTimeout):
		_ = p.cmd.Process.Kill()
		<-p.exited
		return fmt.Errorf("PostgreSQL did not stop within %s and was killed; it will recover at the next start", shutdownTimeout)
	}
}
