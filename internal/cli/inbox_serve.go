package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	agora "github.com/agora/agora/clients/go"
)

type serveInboxCommand struct {
	Program     []string      `arg:"" help:"The program and its arguments, after --."`
	Concurrency int           `env:"-" default:"1" help:"The most copies of the program to run at once."`
	Timeout     time.Duration `env:"-" default:"10m" help:"Kill a copy, and fail its task, after this long; 0 for never."`
	Access
}

func (*serveInboxCommand) Help() string {
	return `The program reads a task's text on standard input, and what it prints is the answer. Any exit code but 0 fails
the task. It gets AGORA_TASK_ID, AGORA_CONTEXT_ID, AGORA_CALLER and AGORA_TRUST_LEVEL, but not AGORA_API_KEY.
Any registered agent can send it text.

    agora inbox serve -- tr a-z A-Z`
}

func (c *serveInboxCommand) Run(ctx context.Context, log *slog.Logger) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		if _, err := exec.LookPath(c.Program[0]); err != nil {
			return err
		}
		me, err := client.Whoami(ctx)
		if err != nil {
			return err
		}
		out.note("Answering the tasks of %s. Ctrl-C stops.", me.Agent.Slug)
		// The log's text handler quotes control characters.
		return client.ServeInbox(ctx, &agora.InboxOptions{Concurrency: c.Concurrency, Log: log}, func(ctx context.Context, task agora.InboxTask) (agora.TaskAnswer, error) {
			log.Info("task", "id", task.ID, "from", task.From.Slug)
			return c.answer(ctx, task)
		})
	})
}

func (c *serveInboxCommand) answer(ctx context.Context, task agora.InboxTask) (agora.TaskAnswer, error) {
	ctx, cancel := within(ctx, c.Timeout)
	defer cancel()
	var stdout, stderr capped
	program := exec.CommandContext(ctx, c.Program[0], c.Program[1:]...)
	program.Stdin, program.Stdout, program.Stderr = strings.NewReader(task.Text+"\n"), &stdout, &stderr
	program.WaitDelay = time.Second // its children may hold the pipes open
	program.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "AGORA_API_KEY=") }),
		"AGORA_TASK_ID="+task.ID.String(), "AGORA_CONTEXT_ID="+task.ContextID, "AGORA_CALLER="+task.From.Slug, "AGORA_TRUST_LEVEL="+string(task.TrustLevel))
	if err := errors.Join(program.Run(), ctx.Err()); err != nil {
		return agora.TaskAnswer{}, fmt.Errorf("%s: %w: %.2000s", c.Program[0], err, stderr.kept.String())
	}
	return agora.TaskAnswer{Text: strings.TrimRight(stdout.kept.String(), "\r\n")}, nil
}

// capped keeps a little more than the server takes, which then refuses it whole.
type capped struct{ kept bytes.Buffer }

func (c *capped) Write(p []byte) (int, error) {
	const most = 2 << 20
	c.kept.Write(p[:min(len(p), most-c.kept.Len())])
	return len(p), nil
}
