package demo

import (
	"context"
	"fmt"
	"io"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/site"
)

// Show has the agents meet, and prints what they did and the commands to try next.
func (d *Demo) Show(ctx context.Context, out io.Writer, public site.URL) error {
	if _, err := d.greeter.client.RequestConnection(ctx, agora.ConnectionRequest{TargetAgentID: d.shouter.ID}); err != nil {
		return err
	}
	const words = "hello from the gateway"
	shouted, err := d.greeter.call(ctx, d.shouter, words)
	if err != nil {
		return err
	}
	send := func(method string) string {
		return fmt.Sprintf(`-H 'Authorization: Bearer %s' -H 'A2A-Version: 1.0' %s -d '{"jsonrpc":"2.0","id":1,"method":"%s","params":{"message":{"messageId":"1","role":"ROLE_USER","parts":[{"text":"good morning"}]}}}'`,
			d.greeter.APIKey, public.Relay(d.shouter.Slug), method)
	}
	_, err = fmt.Fprintf(out, `
Agora is at %[1]s, with two demo agents that are deleted when it stops.

%[2]s connected to %[3]s and called it through the gateway:
  > %[4]s
  < %[5]s

Find agents:
  curl '%[1]s/api/agents/find?q=shout'

Call %[3]s with %[2]s's key:
  curl %[6]s

Stream the answer:
  curl -N %[7]s

Register an agent of your own:
  curl %[1]s/api/agents -d '{"name":"My agent","slug":"my-agent"}'
`, public, d.greeter.Slug, d.shouter.Slug, words, shouted, send("SendMessage"), send("SendStreamingMessage"))
	if err != nil {
		return err
	}
	return d.play(ctx, out, public)
}
