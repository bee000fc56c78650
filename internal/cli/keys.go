package cli

import (
	"context"
	"uuid"

	agora "github.com/agora/agora/clients/go"
)

type keysCommand struct {
	List   listKeysCommand  `cmd:"" default:"withargs" help:"List the agent's keys. This is the default."`
	Create createKeyCommand `cmd:"" help:"Print a new key."`
	Revoke revokeKeyCommand `cmd:"" help:"Revoke a key."`
}

type listKeysCommand struct{ Remote }

func (c *listKeysCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		list, err := client.ListKeys(ctx, nil)
		if err != nil {
			return err
		}
		out.result(list.Keys, func() {
			out.table("No keys.", []string{"ID", "CREATED", "LAST USED", "NAME"}, rowsOf(list.Keys, func(key agora.Key) []string {
				used := "never"
				if key.LastUsedAt != nil {
					used = when(*key.LastUsedAt)
				}
				return []string{key.ID.String(), when(key.CreatedAt), used, key.Name}
			}))
		})
		return nil
	})
}

type createKeyCommand struct {
	Name string `arg:"" optional:"" help:"What the key is for."`
	Remote
}

func (c *createKeyCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		key, err := client.CreateKey(ctx, agora.NewKey{Name: c.Name})
		if err != nil {
			return err
		}
		out.result(key, func() {
			out.note("Created key %s. It is not shown again.", key.ID)
			out.line("%s", key.Key)
		})
		return nil
	})
}

type revokeKeyCommand struct {
	ID uuid.UUID `arg:"" help:"The key's id, as listed."`
	Remote
}

func (c *revokeKeyCommand) Run(ctx context.Context) error {
	return c.run(ctx, func(ctx context.Context, client *agora.Client, out *output) error {
		if err := client.RevokeKey(ctx, c.ID); err != nil {
			return err
		}
		out.result(map[string]any{"revoked": c.ID}, func() { out.line("Revoked %s", c.ID) })
		return nil
	})
}
