package cli

import (
	"context"
	"errors"
	"regexp"
	"time"

	agora "github.com/agora/agora/clients/go"
)

type callCommand struct {
	Agent   handle `arg:"" help:"The agent's slug or id."`
	Text    words  `arg:"" help:"What to send, or - for standard input."`
	Context string `env:"-" placeholder:"ID" help:"Continue this conversation."`
	Task    string `env:"-" placeholder:"ID" help:"Give this task the input that it asked for."`
	NoWait  bool   `env:"-" help:"Print the task's id if the answer is not ready, for 'agora task' to fetch."`
	Remote
}

func (*callCommand) Help() string {
	return `The call goes through the relay, in the version of A2A that the agent speaks. The exit code is 3 if the agent
fails, 4 if it needs more input or more time, and 5 if the server is away or a limit is used up.

    agora call translator "Good morning"
    agora call summariser - < report.txt`
}

func (c *callCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		text, err := c.Text.read(ctx)
		if err != nil {
			return err
		}
		if text == "" {
			return fail(exitRefused, "the text is empty")
		}
		answer, err := client.Send(ctx, string(c.Agent), agora.Question{Text: text, ContextID: c.Context, TaskID: c.Task, NoWait: c.NoWait})
		if err != nil {
			return err
		}
		if c.NoWait && answer.Pending() {
			out.result(answer, func() { out.line("%s", answer.TaskID) })
			return nil
		}
		return finish(ctx, client, out, answer, true)
	})
}

type taskCommand struct {
	Agent handle `arg:"" help:"The agent that was called."`
	ID    string `arg:"" help:"The task's id."`
	Wait  bool   `env:"-" help:"Wait until the task ends or needs input."`
	Remote
}

func (c *taskCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		answer, err := client.CheckTask(ctx, string(c.Agent), c.ID)
		if err != nil {
			return err
		}
		return finish(ctx, client, out, answer, c.Wait)
	})
}

// plainWord means the same in every shell, and is no flag. The called agent chooses a task's id.
var plainWord = regexp.MustCompile(`^\w[\w.:-]*$`)

// finish prints an answer, and fails unless the agent has completed the task.
func finish(ctx context.Context, client *agora.Client, out *output, answer *agora.Answer, wait bool) error {
	if wait && answer.Pending() {
		out.note("Waiting for task %s…", answer.TaskID)
		client.Retry.MaxWait = time.Minute // each poll counts against the limit on calls
		var err error
		answer, err = client.Await(ctx, answer)
		if outOfTime := errors.Is(err, context.DeadlineExceeded) || errors.Is(err, agora.ErrRateLimited); err != nil && !outOfTime {
			return err
		}
	}
	out.result(answer, func() {
		if answer.Text != "" {
			out.block("", answer.Text)
		}
	})
	id, aside := answer.TaskID, ""
	if !plainWord.MatchString(id) {
		id, aside = "ID", " (the agent's id for the task is not safe to paste into a shell; --json prints it as task_id)"
	}
	switch {
	case answer.State == agora.TaskCompleted:
		return nil
	case answer.Pending():
		return fail(exitUnfinished, "the task is still %s; come back with: agora task %s %s --wait%s", answer.State, answer.Agent, id, aside)
	case answer.State == agora.TaskInputRequired:
		return fail(exitUnfinished, "the agent needs more; reply with: agora call %s --task %s TEXT%s", answer.Agent, id, aside)
	}
	return fail(exitAgentFailed, "the task's state is %s", answer.State)
}
