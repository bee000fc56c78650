package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
		s.Register(slug, func(a *agora.NewAgent) {
			a.URL, a.A2AVersion = apitest.Target(t, speaks.handler.ServeHTTP), speaks.version
		})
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

	// An agent with no server answers from its inbox while the panel waits.
	s.agents["remote"] = s.Register("remote")
	b.Open("/agents/remote")
	b.Fill("#try-key", visitor.APIKey)
	b.Click("#try-send")
	inbox := apitest.Must(s.agents["remote"].Client.CheckInboxWithResponse(t.Context(), &agora.CheckInboxParams{Wait: new(30)})).JSON200
	require.Len(t, inbox.Tasks, 1)
	s.create("remote", "/api/inbox/"+inbox.Tasks[0].ID.String(), map[string]any{"text": "From the inbox"})
	b.WaitText("#try-text", "From the inbox")
}

func TestWebTryItChecksOnATaskThatIsStillOpen(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	s.Register("slow", func(a *agora.NewAgent) {
		a.A2AVersion = agora.A2AVersionLegacy
		a.URL = apitest.Target(t, func(w http.ResponseWriter, r *http.Request) {
			var call struct {
				Method string
				Params struct{ ID string }
			}
			assert.NoError(t, json.NewDecoder(r.Body).Decode(&call))
			status := map[string]string{
				"tasks/send": `{"state":"working"}`, "tasks/get": `{"state":"completed","message":{"role":"agent","parts":[{"type":"text","text":"At last"}]}}`,
			}[call.Method]
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","id":1,"result":{"id":%q,"status":%s}}`, call.Params.ID, status)
		})
	})
	b := s.Browser()
	b.Open("/agents/slow")
	b.Fill("#try-key", s.Register("visitor").APIKey)
	b.Click("#try-send")
	b.WaitText("#try-state", "working")
	b.Click("#try-again")
	b.WaitText("#try-text", "At last")

	for _, visitor := range []string{"first", "second"} {
		b.Open("/agents/slow")
		assert.Contains(t, runShell(t, b.Text(".snippet code"), "AGORA_API_KEY="+s.Register(visitor).APIKey), "working", "each visitor's snippet has its own task")
	}
}
