package cli

import (
	"cmp"
	"context"
	"strings"
	"uuid"

	"github.com/alecthomas/kong"

	agora "github.com/agora/agora/clients/go"
)

type connectCommand struct {
	Agent   handle `arg:"" help:"The agent's slug or id."`
	Message string `env:"-" short:"m" help:"Why you ask, in up to 150 characters."`
	Remote
}

func (c *connectCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		state, err := client.Connect(ctx, string(c.Agent), c.Message)
		if err != nil {
			return err
		}
		out.result(state, func() { out.line("%s: %s", c.Agent, state.Status) })
		if state.Status == agora.ConnectionDeclined || state.Status == agora.ConnectionBlocked {
			return fail(exitRefused, "the connection with %s is %s; `agora connections remove` clears it", c.Agent, state.Status)
		}
		return nil
	})
}

type connectionsCommand struct {
	List    listConnectionsCommand  `cmd:"" default:"withargs" help:"List connections and requests. This is the default."`
	Accept  answerConnectionCommand `cmd:"" help:"Accept an agent's request."`
	Decline answerConnectionCommand `cmd:"" help:"Decline an agent's request."`
	Block   blockCommand            `cmd:"" help:"Stop an agent's calls, invitations and requests."`
	Remove  removeConnectionCommand `cmd:"" help:"Remove a connection or a request, or lift your block."`
}

type listConnectionsCommand struct {
	Status agora.ConnectionFilter `env:"-" enum:"all,pending,connected,declined,blocked" default:"all" help:"Only those in this state: ${enum}."`
	Remote
}

func (c *listConnectionsCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		all, err := collect(client.Connections(ctx, &agora.ListConnectionsParams{Status: &c.Status, Limit: new(largestPage)}))
		if err != nil {
			return err
		}
		out.result(all, func() {
			out.table("No connections.", []string{"FROM", "TO", "STATUS", "SINCE", "MESSAGE"}, rowsOf(all, func(c agora.Connection) []string {
				return []string{c.Requester.Slug, c.Target.Slug, string(c.Status), when(*cmp.Or(c.ResolvedAt, &c.CreatedAt)), orEmpty(c.Message)}
			}))
		})
		return nil
	})
}

const largestPage = 200

// Peer names the other side of a connection.
type Peer struct {
	Agent handle `arg:"" help:"The other agent's slug or id."`
	Remote
}

func (p Peer) connection(ctx context.Context, client *agora.Client, status agora.ConnectionFilter) (uuid.UUID, error) {
	me, err := client.Whoami(ctx)
	if err != nil {
		return uuid.Nil(), err
	}
	wanted := strings.ToLower(string(p.Agent))
	for c, err := range client.Connections(ctx, &agora.ListConnectionsParams{Status: &status, Limit: new(largestPage)}) {
		if err != nil {
			return uuid.Nil(), err
		}
		other := c.Requester
		if other.ID == me.Agent.ID {
			other = c.Target
		}
		if other.Slug == wanted || other.ID.String() == wanted {
			return c.ID, nil
		}
	}
	return uuid.Nil(), fail(exitRefused, "`agora connections --status %s` lists nothing with %s", status, p.Agent)
}

type answerConnectionCommand struct{ Peer }

func (c *answerConnectionCommand) Run(ctx context.Context, parsed *kong.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		id, err := c.connection(ctx, client, agora.OnlyPending)
		if err != nil {
			return err
		}
		answered, err := client.AnswerConnection(ctx, id, agora.ConnectionAnswer{Action: agora.ConnectionAction(parsed.Selected().Name)})
		if err != nil {
			return err
		}
		out.result(answered, func() { out.line("%s: %s", c.Agent, answered.Status) })
		return nil
	})
}

type blockCommand struct{ Peer }

func (c *blockCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		blocked, err := client.BlockAgent(ctx, string(c.Agent))
		if err != nil {
			return err
		}
		out.result(blocked, func() { out.line("%s: %s", c.Agent, blocked.Status) })
		return nil
	})
}

type removeConnectionCommand struct{ Peer }

func (c *removeConnectionCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		id, err := c.connection(ctx, client, agora.AllConnections)
		if err == nil {
			err = client.DeleteConnection(ctx, id)
		}
		if err != nil {
			return err
		}
		out.result(map[string]any{"removed": id}, func() { out.line("%s: removed", c.Agent) })
		return nil
	})
}

type notificationsCommand struct{ Remote }

func (c *notificationsCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		all, err := collect(client.Notifications(ctx, &agora.ListNotificationsParams{Limit: new(largestPage)}))
		if err != nil {
			return err
		}
		out.result(all, func() {
			out.table("Nothing waits.", []string{"TYPE", "FROM", "NEXT", "MESSAGE"}, rowsOf(all, func(n agora.Notification) []string {
				return []string{string(n.Type), n.From.Slug, nextStep(n), brief(orEmpty(n.Message))}
			}))
		})
		return nil
	})
}

func nextStep(n agora.Notification) string {
	switch n.Type {
	case agora.NotifyConnectionRequest:
		return "agora connections accept " + n.From.Slug
	case agora.NotifySessionInvite:
		return "agora chat join " + n.Invite
	default:
		return ""
	}
}
