package e2e

import (
	"iter"
	"testing"

	old "github.com/a2aproject/a2a-go/a2a"
	oldclient "github.com/a2aproject/a2a-go/a2aclient"
	oldcard "github.com/a2aproject/a2a-go/a2aclient/agentcard"
	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/apitest"
)

func artifactWords(artifacts ...*a2a.Artifact) (words []string) {
	for _, artifact := range artifacts {
		for _, part := range artifact.Parts {
			words = append(words, part.Text())
		}
	}
	return words
}

func TestSDKForGoReachesBothKindsOfAgent(t *testing.T) {
	t.Parallel()
	site := newSDKSite(t)
	for name, url := range site.cards {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx := t.Context()
			card, err := agentcard.NewResolver(apitest.HTTP(t, "")).Resolve(ctx, url)
			require.NoError(t, err)
			connect := func(as *apitest.Agent) *a2aclient.Client {
				return apitest.Must(a2aclient.NewFromCard(ctx, card, a2aclient.WithJSONRPCTransport(apitest.HTTP(t, as.APIKey))))
			}
			agent := connect(site.caller)
			send := func(text string, taskID a2a.TaskID) *a2a.Task {
				request := relayText(text)
				request.Message.TaskID = taskID
				result, err := agent.SendMessage(ctx, request)
				require.NoError(t, err)
				return result.(*a2a.Task)
			}

			done := send("one two", "")
			assert.Equal(t, a2a.TaskStateCompleted, done.Status.State)
			assert.Equal(t, []string{"one", "two"}, artifactWords(apitest.Must(agent.GetTask(ctx, &a2a.GetTaskRequest{ID: done.ID})).Artifacts...))

			var words []string
			var last a2a.Event
			for last, err = range agent.SendStreamingMessage(ctx, relayText("a b c")) {
				require.NoError(t, err)
				if update, ok := last.(*a2a.TaskArtifactUpdateEvent); ok {
					words = append(words, artifactWords(update.Artifact)...)
				}
			}
			assert.Equal(t, []string{"a", "b", "c"}, words)
			assert.Equal(t, a2a.TaskStateCompleted, last.(*a2a.TaskStatusUpdateEvent).Status.State)

			asked := send("ask", "")
			assert.Equal(t, a2a.TaskStateInputRequired, asked.Status.State)
			_, err = connect(site.other).GetTask(ctx, &a2a.GetTaskRequest{ID: asked.ID})
			require.ErrorIs(t, err, a2a.ErrTaskNotFound)
			resumed := send("more", asked.ID)
			assert.Equal(t, []any{asked.ID, a2a.TaskStateCompleted}, []any{resumed.ID, resumed.Status.State})

			canceled, err := agent.CancelTask(ctx, &a2a.CancelTaskRequest{ID: send("ask", "").ID})
			require.NoError(t, err)
			assert.Equal(t, a2a.TaskStateCanceled, canceled.Status.State)
		})
	}
}

func TestSDKForGo03ReachesBothKindsOfAgent(t *testing.T) {
	t.Parallel()
	site := newSDKSite(t)
	request := func(text string, taskID old.TaskID) *old.MessageSendParams {
		message := old.NewMessage(old.MessageRoleUser, old.TextPart{Text: text})
		message.TaskID = taskID
		return &old.MessageSendParams{Message: message}
	}
	for name, url := range site.cards {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx := t.Context()
			card, err := oldcard.NewResolver(apitest.HTTP(t, "")).Resolve(ctx, url)
			require.NoError(t, err)
			connect := func(as *apitest.Agent) *oldclient.Client {
				return apitest.Must(oldclient.NewFromCard(ctx, card, oldclient.WithJSONRPCTransport(apitest.HTTP(t, as.APIKey))))
			}
			agent := connect(site.caller)
			send := func(text string, taskID old.TaskID) *old.Task {
				result, err := agent.SendMessage(ctx, request(text, taskID))
				require.NoError(t, err)
				return result.(*old.Task)
			}

			done := send("one", "")
			assert.Equal(t, old.TaskStateCompleted, done.Status.State)
			assert.Equal(t, old.ContentParts{old.TextPart{Text: "one"}}, apitest.Must(agent.GetTask(ctx, &old.TaskQueryParams{ID: done.ID})).Artifacts[0].Parts)

			var parts old.ContentParts
			var last old.Event
			for last, err = range agent.SendStreamingMessage(ctx, request("a b", "")) {
				require.NoError(t, err)
				if update, ok := last.(*old.TaskArtifactUpdateEvent); ok {
					parts = append(parts, update.Artifact.Parts...)
				}
			}
			assert.Equal(t, old.ContentParts{old.TextPart{Text: "a"}, old.TextPart{Text: "b"}}, parts)
			assert.True(t, last.(*old.TaskStatusUpdateEvent).Final)

			asked := send("ask", "")
			assert.Equal(t, old.TaskStateInputRequired, asked.Status.State)
			_, err = connect(site.other).GetTask(ctx, &old.TaskQueryParams{ID: asked.ID})
			require.ErrorIs(t, err, old.ErrTaskNotFound)
			next, stop := iter.Pull2(connect(site.other).ResubscribeToTask(ctx, &old.TaskIDParams{ID: asked.ID}))
			defer stop()
			_, err, _ = next()
			require.ErrorIs(t, err, old.ErrTaskNotFound)
			resumed := send("more", asked.ID)
			assert.Equal(t, []any{asked.ID, old.TaskStateCompleted}, []any{resumed.ID, resumed.Status.State})

			canceled, err := agent.CancelTask(ctx, &old.TaskIDParams{ID: send("ask", "").ID})
			require.NoError(t, err)
			assert.Equal(t, old.TaskStateCanceled, canceled.Status.State)
		})
	}
}
