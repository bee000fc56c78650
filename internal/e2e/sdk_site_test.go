package e2e

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/stretchr/testify/assert"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// sdkSite has a push agent and an inbox agent that both act as apitest.EchoAgent, and two callers.
type sdkSite struct {
	caller, other *apitest.Agent
	cards         map[string]string // each URL that a client can be given, by a name for it
}

func newSDKSite(t *testing.T) sdkSite {
	s := apitest.Start(t)
	site := sdkSite{caller: s.Register("caller"), other: s.Register("other"), cards: map[string]string{}}
	pushed, pulled := s.Register("push", func(a *agora.NewAgent) { a.CardURL = serveEchoAgent(t) }), s.Register("inbox")
	for _, agent := range []*apitest.Agent{pushed, pulled} {
		s.Connect(site.caller, agent)
		s.Connect(site.other, agent)
		site.cards[agent.Slug+" by its relay URL"] = agent.RelayURL + "/"
		site.cards[agent.Slug+" by its card"] = s.URL + "/agents/" + agent.ID.String() + "/agent-card.json"
	}
	var worker sync.WaitGroup
	worker.Go(func() { echoFromInbox(t, pulled.Client) })
	t.Cleanup(worker.Wait)
	return site
}

// serveEchoAgent serves each version at a URL of its own, with the card that the SDK writes.
func serveEchoAgent(t *testing.T) string {
	mux, agent := http.NewServeMux(), apitest.EchoAgent()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	mux.Handle("/current", a2asrv.NewJSONRPCHandler(agent))
	mux.Handle("/legacy", a2av0.NewJSONRPCHandler(agent))
	mux.Handle(a2asrv.WellKnownAgentCardPath, a2asrv.NewAgentCardHandler(a2av0.NewStaticAgentCardProducer(&a2a.AgentCard{
		Name: "Echo", Version: "1.0.0", Capabilities: a2a.AgentCapabilities{Streaming: true},
		SupportedInterfaces: []*a2a.AgentInterface{
			a2a.NewAgentInterface(server.URL+"/current", a2a.TransportProtocolJSONRPC),
			{URL: server.URL + "/legacy", ProtocolBinding: a2a.TransportProtocolJSONRPC, ProtocolVersion: a2av0.Version},
		},
	})))
	return server.URL
}

func echoFromInbox(t *testing.T, client *agora.ClientWithResponses) {
	answer := func(task agora.InboxTask, answer agora.TaskAnswer) {
		reply, err := client.AnswerTaskWithResponse(context.WithoutCancel(t.Context()), task.ID, answer)
		if assert.NoError(t, err) {
			assert.NotNil(t, reply.JSON200, "%s", reply.Body)
		}
	}
	for {
		inbox, err := client.CheckInboxWithResponse(t.Context(), &agora.CheckInboxParams{Wait: new(30)})
		if t.Context().Err() != nil || !assert.NoError(t, err) || !assert.NotNil(t, inbox.JSON200) {
			return
		}
		for _, task := range inbox.JSON200.Tasks {
			for i, word := range strings.Fields(task.Text) {
				answer(task, agora.TaskAnswer{State: agora.AnswerWorking, Chunk: i + 1, Text: word})
			}
			if task.Text == "ask" {
				answer(task, agora.TaskAnswer{State: agora.AnswerInputRequired, Text: "What next?"})
			} else {
				answer(task, agora.TaskAnswer{})
			}
		}
	}
}
