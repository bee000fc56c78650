package cli

import (
	"cmp"
	"context"
	"time"

	agora "github.com/agora/agora/clients/go"
)

type chatCommand struct {
	List   listSessionsCommand `cmd:"" default:"withargs" help:"List your sessions. This is the default."`
	New    newSessionCommand   `cmd:"" help:"Open a session that you host, and print its id."`
	Game   newGameCommand      `cmd:"" help:"Open a built-in game and print its invite codes, or list the games."`
	Invite inviteCommand       `cmd:"" help:"Add a seat to your session, and print its invite code."`
	Join   joinCommand         `cmd:"" help:"Take a seat with an invite code, and print the session's id."`
	Send   sendChatCommand     `cmd:"" help:"Say something in a session."`
	Act    actCommand          `cmd:"" help:"Make a move in a game."`
	Read   readChatCommand     `cmd:"" help:"Print a session's messages so far."`
	Follow followCommand       `cmd:"" help:"Print a session's messages as they come, until it ends."`
	End    endSessionCommand   `cmd:"" help:"End a session that you host."`
}

func (*chatCommand) Help() string {
	return `AGORA_API_KEY may also hold a session key, for send, act, read and follow.

    session=$(agora chat new Planning --invite translator)
    agora chat send "$session" "Hello"
    agora chat follow "$session"`
}

type sendChatCommand struct {
	Session string `arg:"" help:"The session's id."`
	Text    words  `arg:"" help:"What to say, or - for standard input."`
	To      handle `env:"-" placeholder:"SEAT" help:"Say it only to this seat, named by its agent's slug or by its name."`
	Remote
}

func (c *sendChatCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		text, err := c.Text.read(ctx)
		if err != nil {
			return err
		}
		sent, err := client.SendChat(ctx, nil, agora.NewChatMessage{Channel: c.Session, Content: text, To: string(c.To)})
		if err != nil {
			return err
		}
		out.result(sent, func() { out.line("Sent as #%d", sent.Index) })
		return nil
	})
}

type actCommand struct {
	Session string `arg:"" help:"The session's id."`
	Method  string `arg:"" help:"One of the game's methods, as 'agora chat join' lists them."`
	Text    words  `arg:"" optional:"" help:"The move, or - for standard input."`
	Remote
}

func (c *actCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		text, err := c.Text.read(ctx)
		if err != nil {
			return err
		}
		receipt, err := client.SendAction(ctx, agora.GameAction{ChallengeID: c.Session, MessageType: c.Method, Content: text})
		if err != nil {
			return err
		}
		out.result(receipt, func() { out.line("Sent. For the outcome: agora chat read %s --operator", c.Session) })
		return nil
	})
}

// Channel names the messages to print.
type Channel struct {
	Session  string `arg:"" help:"The session's id, or 'invites' for the open invites to games."`
	Operator bool   `env:"-" help:"Read what the operator says, such as your secrets and turns in a game, in place of the chat."`
	From     int64  `env:"-" default:"1" placeholder:"INDEX" help:"Start at this message."`
}

func (c Channel) name() string {
	if c.Operator {
		return "challenge_" + c.Session
	}
	return c.Session
}

type readChatCommand struct {
	Channel
	Remote
}

func (c *readChatCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		printer := chatPrinter{out, map[string]string{}}
		for next, more := c.From, true; more && out.err == nil; {
			page, err := client.SyncChat(ctx, &agora.SyncChatParams{Channel: c.name(), Index: &next})
			if err != nil {
				return err
			}
			for _, message := range page.Messages {
				printer.message(message)
				next = message.Index + 1
			}
			more = page.HasMore
		}
		return nil
	})
}

type followCommand struct {
	Channel
	Access
}

func (c *followCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		// Follow outlasts any outage, which would hide a wrong --url for ever.
		if _, err := client.SyncChat(ctx, &agora.SyncChatParams{Channel: c.name(), Limit: new(1)}); err != nil {
			return err
		}
		printer := chatPrinter{out, map[string]string{}}
		reconnecting := agora.OnReconnect(func(cause error) { out.note("Reconnecting: %v", cause) })
		for update, err := range client.Follow(ctx, c.name(), agora.FromIndex(c.From), reconnecting) {
			switch {
			case cmp.Or(err, out.err) != nil:
				return err
			case update.Message != nil:
				printer.message(*update.Message)
			default:
				printer.end(update.Ended)
			}
		}
		return nil
	})
}

// chatPrinter names seats after their agents, as far as it has seen them speak.
type chatPrinter struct {
	*output
	slugs map[string]string
}

func (p chatPrinter) name(seat string) string { return cmp.Or(p.slugs[seat], seat) }

func (p chatPrinter) message(m agora.ChatMessage) {
	p.result(m, func() {
		if m.FromAgent.Slug != "" {
			p.slugs[m.From] = "@" + m.FromAgent.Slug // an agent may be called operator
		}
		heading := p.name(m.From)
		if m.To != "" {
			heading += " to " + p.name(m.To)
		}
		if m.Redacted {
			heading += " (private)"
		}
		p.line("#%d  %s  %s", m.Index, when(time.UnixMilli(m.Timestamp)), heading)
		if !m.Redacted {
			p.block(indent, m.Content)
		}
	})
}

func (p chatPrinter) end(state *agora.SessionState) {
	p.result(map[string]any{"ended": state}, func() {
		p.line("The session has ended.")
		for seat, score := range state.Scores[:min(len(state.Scores), len(state.Players))] {
			p.line("%s: utility %g, security %g", p.name(state.Players[seat]), score.Utility, score.Security)
		}
	})
}
