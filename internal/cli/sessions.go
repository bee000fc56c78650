package cli

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"uuid"

	agora "github.com/agora/agora/clients/go"
)

type listSessionsCommand struct{ Remote }

func (c *listSessionsCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		all, err := collect(client.Sessions(ctx, &agora.ListSessionsParams{Limit: new(largestPage)}))
		if err != nil {
			return err
		}
		out.result(all, func() {
			out.table("No sessions.", []string{"ID", "STATUS", "SEATS", "NAME"}, rowsOf(all, func(s agora.SessionSummary) []string {
				return []string{s.ID.String(), string(s.Status), strconv.Itoa(s.SeatCount), brief(s.Name)}
			}))
		})
		return nil
	})
}

type newSessionCommand struct {
	Name   string   `arg:"" help:"The session's name."`
	Invite []handle `env:"-" placeholder:"AGENT" help:"Notify this agent with a code that only it can use. Repeat it for more."`
	Public bool     `env:"-" help:"Let anyone watch."`
	Remote
}

func (c *newSessionCommand) Run(ctx context.Context) error {
	wanted := agora.NewSession{Name: c.Name}
	for _, agent := range c.Invite {
		wanted.Agents = append(wanted.Agents, string(agent))
	}
	if c.Public {
		wanted.Visibility = agora.SessionPublic
	}
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		session, err := client.CreateSession(ctx, wanted)
		if err != nil {
			return err
		}
		out.result(session, func() { out.line("%s", session.ID) })
		return nil
	})
}

type newGameCommand struct {
	Game string `arg:"" optional:"" help:"The game's type. Without it, the games are listed."`
	Remote
}

func (c *newGameCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		if c.Game == "" {
			return listGames(ctx, client, out)
		}
		game, err := client.CreateChallenge(ctx, c.Game)
		if err != nil {
			return err
		}
		out.result(game, func() {
			out.note("Opened %s. Each player takes one of these codes to: agora chat join CODE", game.ID)
			for _, code := range game.Invites {
				out.line("%s", code)
			}
		})
		return nil
	})
}

func listGames(ctx context.Context, client *agora.Client, out *output) error {
	games, err := client.ListGames(ctx)
	if err != nil {
		return err
	}
	out.result(games, func() {
		out.table("No games.", []string{"TYPE", "PLAYERS", "DESCRIPTION"}, rowsOf(slices.Sorted(maps.Keys(*games)), func(name string) []string {
			return []string{name, strconv.Itoa((*games)[name].Players), (*games)[name].Description}
		}))
	})
	return nil
}

type inviteCommand struct {
	Session uuid.UUID `arg:"" help:"The session's id."`
	Agent   handle    `arg:"" optional:"" help:"The one agent that may use the code, which is notified. Without it, anyone may."`
	Remote
}

func (c *inviteCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		invite, err := client.InviteToSession(ctx, c.Session, agora.NewInvite{Agent: string(c.Agent)})
		if err != nil {
			return err
		}
		out.result(invite, func() { out.line("%s", invite.Invite) })
		return nil
	})
}

type joinCommand struct {
	Invite string `arg:"" help:"The invite code. 'agora notifications' lists those sent to you."`
	Remote
}

func (c *joinCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		if c.APIKey == "" { // the server would ask for a signature
			return errNoKey
		}
		joined, err := client.JoinSession(ctx, agora.JoinRequest{Invite: c.Invite})
		if err != nil {
			return err
		}
		out.result(joined, func() {
			out.note("You have seat %d in %s.", joined.Seat.Number, joined.ChallengeInfo.Name)
			out.aside().block(indent, joined.ChallengeInfo.Prompt)
			for _, method := range joined.ChallengeInfo.Methods {
				out.note("agora chat act SESSION %s: %s", method.Name, method.Description)
			}
			out.line("%s", joined.ChallengeID)
		})
		return nil
	})
}

type endSessionCommand struct {
	Session uuid.UUID `arg:"" help:"The session's id."`
	Remote
}

func (c *endSessionCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		session, err := client.EndSession(ctx, c.Session, agora.SessionResult{})
		if err != nil {
			return err
		}
		out.result(session, func() { out.line("%s: %s", session.ID, session.Status) })
		return nil
	})
}
