package cli

import (
	"context"
	"time"
	"uuid"

	agora "github.com/agora/agora/clients/go"
)

type inboxCommand struct {
	Take  takeTasksCommand  `cmd:"" default:"withargs" help:"Take the tasks that wait. This is the default."`
	Reply replyCommand      `cmd:"" help:"Answer a task."`
	Serve serveInboxCommand `cmd:"" help:"Answer every task with the output of a program, until interrupted."`
}

type takeTasksCommand struct {
	Limit int           `env:"-" default:"5" help:"The most tasks to take, up to 20."`
	Wait  time.Duration `env:"-" help:"If there is no task, wait this long for one, up to 1m."`
	Lease time.Duration `env:"-" default:"10m" help:"A task with no reply after this long is handed out again."`
	Remote
}

func (c *takeTasksCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		inbox, err := client.CheckInbox(ctx, &agora.CheckInboxParams{Limit: &c.Limit, Wait: seconds(c.Wait), Lease: seconds(c.Lease)})
		if err != nil {
			return err
		}
		out.result(inbox.Tasks, func() {
			for _, task := range inbox.Tasks {
				out.line("%s  from %s (%s)  %s", task.ID, task.From.Slug, task.TrustLevel, when(task.ReceivedAt))
				out.block(indent, task.Text)
			}
			if len(inbox.Tasks) == 0 {
				out.note("No tasks.")
			} else {
				out.note("Answer within %s: agora inbox reply ID TEXT", c.Lease)
			}
		})
		return nil
	})
}

// seconds rounds up, so that a short time does not become none.
func seconds(d time.Duration) *int { return new(int((d + time.Second - 1) / time.Second)) }

type replyCommand struct {
	ID    uuid.UUID         `arg:"" help:"The task's id."`
	Text  words             `arg:"" optional:"" help:"The answer, or - for standard input."`
	State agora.AnswerState `env:"-" enum:"completed,input-required,failed,rejected,working,submitted" default:"completed" help:"One of ${enum}. The last gives the task back."`
	Remote
}

func (c *replyCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		text, err := c.Text.read(ctx)
		if err != nil {
			return err
		}
		answered, err := client.AnswerTask(ctx, c.ID, agora.TaskAnswer{Text: text, State: c.State})
		if err != nil {
			return err
		}
		out.result(answered.Task, func() { out.line("%s: %s", c.ID, answered.Task.State) })
		return nil
	})
}
