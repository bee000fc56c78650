package e2e

import (
	"net/http"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/stretchr/testify/assert"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

func TestWebTryItCallsWithTheVisitorsKey(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	visitor, b := s.Register("visitor"), s.Browser()
	for slug, speaks := range map[string]struct {
		version agora.A2AVersion
		handler http.Handler
	}{
		"modern": {agora.A2AVersion10, a2asrv.NewJSONRPCHandler(apitest.EchoAgent())},
		"older":  {agora.A2AVersion03, a2av0.NewJSONRPCHandler(apitest.EchoAgent())},
	} {
		s.Register(slug, func(a *agora.NewAgent) { a.URL, a.A2AVersion = apitest.Target(t, speaks.handler.ServeHTTP), speaks.version })
		b.Open("/agents/" + slug)
		say := func(key, text, state string) {
			b.Fill("#try-key", key)
			b.Fill("#try-message", text)
			b.Click("#try-send")
			b.WaitText("#try-state", state)
		}
		say("oag_wrong", "Hello", "error")
		assert.Contains(t, b.Text("#try-facts"), "HTTP 401")

		const taskID = `(({result}) => (result.task ?? result).id)(JSON.parse(document.querySelector("#try-raw").textContent))`
		say(" "+visitor.APIKey, "ask", "input required")
		asked := b.Eval(taskID)
		say(visitor.APIKey, "<b>Bonjour</b>", "completed")
		assert.Contains(t, b.Text("#try-text"), "<b>Bonjour</b>")
		assert.Contains(t, b.Text("#try-facts"), "calls left: 3")
		assert.Equal(t, asked, b.Eval(taskID), "an answer continues the task")

		assert.Contains(t, runShell(t, b.Text(".snippet code"), "AGORA_API_KEY="+visitor.APIKey), `"text":"Hello"`, "the snippet runs")
	}
	b.Look("profile-tried")
}
