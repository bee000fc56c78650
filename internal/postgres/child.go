package postgres

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
)

// child is a started process.
type child struct {
	cmd     *exec.Cmd
	exited  chan struct{}
	exitErr error // set before exited closes
}

func startChild(cmd *exec.Cmd) (*child, error) {
	c := &child{cmd: cmd, exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the thread that forked ends,
		// so hold that thread for as long as the child lives.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()

		err := cmd.Start()
		started <- err
		if err == nil {
			c.exitErr = cmd.Wait()
			close(c.exited)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return c, nil
}

func (c *child) pid() int { return c.cmd.Process.Pid }

// run runs cmd to its end and returns what it printed.
func run(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	c, err := startChild(cmd)
	if err != nil {
		return "", err
	}
	select {
	case <-c.exited:
	case <-ctx.Done():
		_ = syscall.Kill(-c.pid(), syscall.SIGKILL) // fails only if the group has just ended
		<-c.exited
		return "", ctx.Err()
	}
	if c.exitErr != nil {
		return "", fmt.Errorf("%s: %w: %s", cmd.Path, c.exitErr, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.String(), nil
}
