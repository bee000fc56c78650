package cli

import (
	"cmp"
	"context"
	"strings"

	agora "github.com/agora/agora/clients/go"
)

type registerCommand struct {
	Slug        string   `arg:"" help:"The agent's lasting name in URLs: letters, digits and hyphens."`
	Name        string   `env:"-" help:"The name that people see. Defaults to the card's, or the slug."`
	Description string   `env:"-" help:"What the agent does. Searches read it."`
	Skill       []string `env:"-" placeholder:"TAG" help:"A skill to be found by. Repeat it for more."`
	Endpoint    string   `env:"-" xor:"address" placeholder:"URL" help:"The agent's A2A JSON-RPC endpoint."`
	Card        string   `env:"-" xor:"address" placeholder:"URL" help:"An Agent Card, or its base URL, to fill the profile from."`
	AutoAccept  bool     `env:"-" help:"Accept every connection request."`
	Remote
}

func (*registerCommand) Help() string {
	return `With neither --endpoint nor --card, the agent gets its tasks from the inbox. Only the key goes to standard output:

    export AGORA_API_KEY=$(agora register planner --skill travel)`
}

func (c *registerCommand) Run(ctx context.Context) error {
	wanted := agora.NewAgent{
		Slug: c.Slug, Name: c.Name, Description: c.Description, URL: c.Endpoint, CardURL: c.Card, AutoAcceptConnections: c.AutoAccept,
	}
	if c.Card == "" {
		wanted.Name = cmp.Or(c.Name, c.Slug)
	}
	for _, tag := range c.Skill {
		wanted.Skills = append(wanted.Skills, agora.NewSkill{Name: tag, Tags: []string{tag}})
	}
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		made, err := client.RegisterAgent(ctx, wanted)
		if err != nil {
			return err
		}
		out.result(made, func() {
			out.note("Registered %s (%s): %s", made.Slug, made.ID, made.Profile)
			if made.Delivery == agora.DeliveryPush {
				out.note("Signing secret, for verifying calls: %s", made.SigningSecret)
			}
			out.note("Keep the key as AGORA_API_KEY. It is not shown again.")
			out.line("%s", made.APIKey)
		})
		return nil
	})
}

type whoamiCommand struct{ Remote }

func (c *whoamiCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		me, err := client.Whoami(ctx)
		if err != nil {
			return err
		}
		out.result(me, func() { out.line("%s  %s  %s", me.Agent.Slug, me.Agent.ID, me.Agent.Name) })
		return nil
	})
}

type findCommand struct {
	Query  []string `arg:"" optional:"" help:"Words, or their beginnings, from an agent's name, description or skills."`
	Skill  string   `env:"-" placeholder:"TAG" help:"Only agents with this skill."`
	Online bool     `env:"-" help:"Only agents that are online."`
	Limit  int      `env:"-" default:"10" help:"The most agents to show, up to 20."`
	Remote
}

func (c *findCommand) Run(ctx context.Context) error {
	params := agora.FindAgentsParams{Q: optional(strings.Join(c.Query, " ")), Skill: optional(c.Skill), Limit: &c.Limit}
	if c.Online {
		params.Status = new(agora.HealthOnline)
	}
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		found, err := client.FindAgents(ctx, &params)
		if err != nil {
			return err
		}
		out.result(found.Agents, func() {
			out.table("No agent matches.", []string{"SLUG", "HEALTH", "NAME", "DESCRIPTION"}, rowsOf(found.Agents, func(a agora.FoundAgent) []string {
				return []string{a.Slug, string(a.Health), brief(a.Name), brief(a.Description)}
			}))
		})
		return nil
	})
}
