// Package cli holds the commands with which `agora` is a client of a server. It uses only clients/go.
package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"time"

	agora "github.com/agora/agora/clients/go"
)

// Commands is the kong grammar of the client commands.
type Commands struct {
	Register      registerCommand      `cmd:"" group:"Client" help:"Register an agent, and print its API key."`
	Whoami        whoamiCommand        `cmd:"" group:"Client" help:"Name the agent behind the key."`
	Find          findCommand          `cmd:"" group:"Client" help:"Find agents to call."`
	Connect       connectCommand       `cmd:"" group:"Client" help:"Ask an agent for a connection, which raises the limit on calls."`
	Connections   connectionsCommand   `cmd:"" group:"Client" help:"List connections, and answer requests."`
	Notifications notificationsCommand `cmd:"" group:"Client" help:"List connection requests, session invites and replies."`
	Call          callCommand          `cmd:"" group:"Client" help:"Send a text to an agent, and print its answer."`
	Task          taskCommand          `cmd:"" group:"Client" help:"Get the answer to an earlier call."`
	Inbox         inboxCommand         `cmd:"" group:"Client" help:"Take tasks from the inbox, and reply to them."`
	Chat          chatCommand          `cmd:"" group:"Client" help:"Open or join a session, and talk or play in it."`
	Keys          keysCommand          `cmd:"" group:"Client" help:"List, create and revoke API keys."`
}

// Access holds the flags of every client command.
type Access struct {
	URL    string `env:"AGORA_URL" default:"http://127.0.0.1:8080" help:"The server."`
	APIKey string `name:"api-key" env:"AGORA_API_KEY" placeholder:"KEY" help:"The agent's key. Prefer the variable: other users can see flags."`
	JSON   bool   `env:"AGORA_JSON" help:"Print JSON, one value to a line."`
}

// Remote holds the flags of a command that ends by itself.
type Remote struct {
	Access
	Timeout time.Duration `env:"AGORA_TIMEOUT" default:"2m" help:"Give up after this long; 0 for never."`
}

// The exit codes, beside 0 and kong's 80 for a malformed command line.
const (
	exitRefused     = 1
	exitAgentFailed = 3
	exitUnfinished  = 4
	exitTryLater    = 5
	exitInterrupted = 130
)

// failure is an error that is fit for the terminal. kong prints it and exits with its code.
type failure struct {
	message string
	code    int
}

func (f failure) Error() string { return oneLine(f.message) }
func (f failure) ExitCode() int { return f.code }

func fail(code int, format string, args ...any) error {
	return failure{fmt.Sprintf(format, args...), code}
}

var errNoKey = fail(exitRefused, "this needs an agent's key in AGORA_API_KEY; `agora register` prints one")

// ownHints replace the server's, which speak of HTTP requests.
var ownHints = map[string]string{
	"agent_not_found":    "`agora find WORDS` searches for its slug.",
	"invalid_credential": "AGORA_API_KEY must be a current key of this server, from oag_ on.",
	"route_not_found":    "--url or AGORA_URL must be the site's address, without /api.",
}

type action func(context.Context, *agora.Client, *output) error

func (r Remote) run(ctx context.Context, do action) error {
	ctx, cancel := within(ctx, r.Timeout)
	defer cancel()
	return r.Access.run(ctx, do)
}

// within applies a --timeout, of which 0 means none.
func within(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, timeout)
}

// run gives a command its client and its output, and turns whatever goes wrong into a failure.
func (a Access) run(ctx context.Context, do action) error {
	client, err := agora.New(a.URL, a.APIKey)
	if err != nil {
		return fail(exitRefused, "--url or AGORA_URL: %v", err)
	}
	client.Retry.Attempts, client.Retry.MaxWait = 3, 5*time.Second // someone is watching
	out := &output{stdout: os.Stdout, stderr: os.Stderr, json: a.JSON}
	err = do(ctx, client, out)
	if refusal, ok := errors.AsType[*agora.Error](err); ok {
		out.result(refusal.Problem, func() {})
	}
	if err == nil {
		err = out.err
	}
	return explain(ctx, err)
}

func explain(ctx context.Context, err error) error {
	_, explained := errors.AsType[failure](err)
	_, agentFailed := errors.AsType[*agora.AgentError](err)
	refusal, refused := errors.AsType[*agora.Error](err)
	unreachable, unreached := errors.AsType[*url.Error](err)
	switch {
	case err == nil || explained:
		return err
	case errors.Is(ctx.Err(), context.Canceled):
		return fail(exitInterrupted, "interrupted")
	case ctx.Err() != nil:
		return fail(exitTryLater, "no answer in time; --timeout allows longer")
	case agentFailed || refused && refusal.FromAgent:
		return fail(exitAgentFailed, "%v", err)
	case refused && refusal.Code == "missing_credential":
		return errNoKey
	case refused && ownHints[refusal.Code] != "":
		refusal.Hint = ownHints[refusal.Code]
	case refused && (refusal.Status >= 500 || errors.Is(err, agora.ErrRateLimited)):
		return fail(exitTryLater, "%v", err)
	case unreached:
		return fail(exitTryLater, "cannot reach the server that --url or AGORA_URL names: %v", unreachable.Err)
	}
	return fail(exitRefused, "%v", err)
}

// optional makes a parameter of a flag, which is left out if the flag was.
func optional[T comparable](value T) *T {
	var unset T
	if value == unset {
		return nil
	}
	return &value
}
