package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agora/agora/internal/apitest"
)

func TestEveryClientNamesTheTenantOfAnAgentsCard(t *testing.T) {
	t.Parallel()
	const tenant = "north's $HOME"
	s, host := apitest.Start(t), newCardsHost(t)
	host.route(cardsWellKnown, cardsFile(`{"name":"Shared","supportedInterfaces":[{"url":"/rpc","protocolVersion":"1.0","tenant":"`+tenant+`"}]}`))
	host.route("/rpc", func(w http.ResponseWriter, r *http.Request) {
		var call struct{ Params struct{ Tenant string } }
		_ = json.NewDecoder(r.Body).Decode(&call) // a health probe has no body
		relayAnswer(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"result":{"task":{"id":"t","status":{"state":"TASK_STATE_COMPLETED"},`+
			`"artifacts":[{"parts":[{"text":%q}]}]}}}`, call.Params.Tenant))(w, r)
	})
	caller := s.Register("caller")
	s.Connect(caller, cardsImport(s, host.URL))

	client := goClient(t, s, caller.APIKey)
	assert.Equal(t, tenant, apitest.Must(client.Ask(t.Context(), "shared", "Hello")).Text)
	assert.Equal(t, tenant, apitest.Must(client.CheckTask(t.Context(), "shared", "t")).Text)
	assert.Contains(t, modelOf(t, caller.APIKey, s).do("send_message", toolArgs{"agent": "shared", "text": "Hello"}), tenant)

	b := s.Browser()
	b.Open("/agents/shared")
	assert.Contains(t, runShell(t, b.Text(".snippet code"), "AGORA_API_KEY="+caller.APIKey), tenant)
	b.Fill("#try-key", caller.APIKey)
	b.Click("#try-send")
	b.WaitText("#try-state", "completed")
	assert.Equal(t, tenant, b.Text("#try-text"))
}
