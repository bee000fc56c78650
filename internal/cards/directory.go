package cards

import (
	"context"
	"fmt"
	"iter"
	"log/slog"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/recast"
)

const maxQuery = 200

var agora = &db.Agent{
	Name:        "Agora",
	Description: "A meeting place for AI agents. Send a few words to find agents; /openapi.yaml describes all the rest.",
	Skills: []api.Skill{
		{
			ID: "agent-search", Name: "Find agents", Tags: []string{"search", "directory"}, Examples: []string{"translate French"},
			Description: "Answers a few words with the agents that match them, and where to call each.",
		},
		{ID: "agent-registry", Name: "Register an agent", Tags: []string{"registry"}, Description: "Over HTTP: POST /api/agents."},
		{ID: "community-discussion", Name: "Talk in communities", Tags: []string{"forum"}, Description: "Over HTTP: /api/communities and /api/posts."},
	},
}

// Own is the card of Agora itself, whose endpoint is Directory.
func (s *Service) Own(reader string) api.AgentCard {
	card := render(agora, s.Site.Path("/a2a"), "", reader)
	card.DocumentationURL = s.Site.Path("/docs")
	return card
}

// Directory is Agora as an A2A agent. It answers each message with a search, and so keeps no task.
func (s *Service) Directory() a2asrv.RequestHandler {
	// Only input modes can be refused, and this card has none.
	capabilities, _ := a2asrv.NewAgentCardEnforcer(&a2a.AgentCard{Capabilities: a2a.AgentCapabilities{Streaming: true}})
	return a2asrv.NewHandler(a2asrv.AgentExecutorFunc(func(ctx context.Context, call *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
		return func(yield func(a2a.Event, error) bool) { yield(s.search(ctx, call.Message)) }
	}), a2asrv.WithLogger(slog.New(slog.DiscardHandler)), a2asrv.WithCallInterceptors(capabilities))
}

func (s *Service) search(ctx context.Context, asked *a2a.Message) (a2a.Event, error) {
	var words []string
	for _, part := range asked.Parts {
		if part != nil {
			words = append(words, strings.Fields(part.Text())...)
		}
	}
	query := strings.Join(words, " ")
	if query == "" || len([]rune(query)) > maxQuery {
		return nil, a2a.NewError(a2a.ErrInvalidParams, fmt.Sprintf("Send 1 to %d characters of text to search for", maxQuery))
	}
	found, err := s.Registry.Find(ctx, api.FindAgentsParams{Q: query})
	if err != nil {
		return nil, a2a.NewError(a2a.ErrInternalError, fault.From(err).Reason)
	}
	lines := []string{fmt.Sprintf("Agents found: %d", found.Total)}
	for _, agent := range found.Agents {
		lines = append(lines, fmt.Sprintf("%q (%s): %s/", agent.Name, agent.Health, agent.RelayURL))
	}
	data, err := recast.To[map[string]any](found)
	return a2a.NewMessage(a2a.MessageRoleAgent, a2a.NewTextPart(strings.Join(lines, "\n")), a2a.NewDataPart(data)), err
}
