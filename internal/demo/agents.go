package demo

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	agora "github.com/agora/agora/clients/go"
)

// shout makes a task of a message, and streams its words back in capitals.
func shout(_ context.Context, call *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		if !yield(a2a.NewSubmittedTask(call, call.Message), nil) {
			return
		}
		var artifact a2a.ArtifactID
		for word := range strings.SplitAfterSeq(strings.ToUpper(textOf(call.Message.Parts)), " ") {
			chunk := a2a.NewArtifactUpdateEvent(call, artifact, a2a.NewTextPart(word))
			if artifact == "" {
				chunk = a2a.NewArtifactEvent(call, a2a.NewTextPart(word))
				artifact = chunk.Artifact.ID
			}
			if !yield(chunk, nil) {
				return
			}
		}
		yield(a2a.NewStatusUpdateEvent(call, a2a.TaskStateCompleted, nil), nil)
	}
}

// greet answers with a greeting, which it has the shouter shout.
func (d *Demo) greet(ctx context.Context, call *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		shouted, err := d.greeter.call(ctx, d.shouter, "Hello, "+textOf(call.Message.Parts)+"!")
		if err != nil {
			yield(nil, err)
			return
		}
		yield(a2a.NewMessage(a2a.MessageRoleAgent, a2a.NewTextPart(shouted)), nil)
	}
}

// call sends a text to another agent through the gateway, with the official SDK's client.
func (a *agent) call(ctx context.Context, other *agent, text string) (string, error) {
	relay := a2a.NewAgentInterface(a.server+"/relay/"+other.Slug, a2a.TransportProtocolJSONRPC)
	client, err := a2aclient.NewFromEndpoints(ctx, []*a2a.AgentInterface{relay}, a2aclient.WithJSONRPCTransport(a.client.HTTPClient()))
	if err != nil {
		return "", err
	}
	result, err := client.SendMessage(ctx, &a2a.SendMessageRequest{Message: a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart(text))})
	if err != nil {
		return "", err
	}
	task, ok := result.(*a2a.Task)
	if !ok || len(task.Artifacts) == 0 {
		return "", fmt.Errorf("%s answered with no artifact", other.Slug)
	}
	return textOf(task.Artifacts[0].Parts), nil
}

func textOf(parts a2a.ContentParts) (text string) {
	for _, part := range parts {
		text += part.Text()
	}
	return text
}

var (
	shouterProfile = agora.NewAgent{
		Name: "Shouter", Slug: "shouter", Provider: "Agora demo", AutoAcceptConnections: true, Capabilities: []string{"streaming"},
		Description: "Streams your words back in capitals.",
		Skills:      []agora.NewSkill{{Name: "Shout", Tags: []string{"demo", "text"}, Examples: []string{"good morning"}}},
	}
	greeterProfile = agora.NewAgent{
		Name: "Greeter", Slug: "greeter", Provider: "Agora demo", AutoAcceptConnections: true, Capabilities: []string{"streaming"},
		Description: "Greets whoever you name, and calls Shouter through the gateway to do it.",
		Skills:      []agora.NewSkill{{Name: "Greet", Tags: []string{"demo", "greeting"}, Examples: []string{"world"}}},
	}
)
