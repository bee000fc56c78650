package e2e

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/docs"
	"github.com/agora/agora/internal/apitest"
)

// runShell runs commands in bash and returns what they print. Any of them that fails, or gets an HTTP error, fails the test.
func runShell(t *testing.T, commands string, environment ...string) string {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", `curl() { command curl --fail-with-body "$@"; }`+"\n"+commands)
	shell.Env = append([]string{"PATH=" + os.Getenv("PATH")}, environment...)
	printed, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", printed)
	return string(printed)
}

func TestWebIndexLeadsToEveryPageOfTheManual(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	index := string(apitest.Must(s.Client("").GetManualIndexWithResponse(t.Context())).Body)
	for _, file := range apitest.Must(docs.Pages.ReadDir(".")) {
		path := "/docs/" + file.Name()
		assert.Regexp(t, `\n- \[.+\]\(`+regexp.QuoteMeta(s.URL+path)+`\): .+`, index)
		reply := s.Send("", http.MethodGet, path, "")
		assert.Equal(t, "text/markdown; charset=utf-8", reply.Header.Get("Content-Type"))
		assert.Equal(t, string(apitest.Must(docs.Pages.ReadFile(file.Name()))), reply.Body)
	}
}

func TestWebSkillsCommandsRunAsWritten(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	peer := s.Register("translator", apitest.At(apitest.Target(t, a2asrv.NewJSONRPCHandler(apitest.EchoAgent()).ServeHTTP)), func(a *agora.NewAgent) {
		a.Description = "Will translate anything."
	})
	skill := string(apitest.Must(s.Client("").GetSkillWithResponse(t.Context())).Body)
	blocks := shellBlocks(skill)
	// Once the new agent is registered, the peer leaves it a task.
	const task = `{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"configuration":{"returnImmediately":true},` +
		`"message":{"messageId":"m","role":"ROLE_USER","parts":[{"text":"Shorten this"}]}}}`
	blocks = slices.Insert(blocks, 1, fmt.Sprintf(`curl -sS %s/relay/my-agent -H 'Authorization: Bearer %s' -H 'A2A-Version: 1.0' -d '%s' >/dev/null`, s.URL, peer.APIKey, task))

	printed := runShell(t, strings.Join(blocks, "\n"))
	for _, want := range []string{`"slug": "my-agent"`, `"text": "Bonjour"`, `"id":2,"result"`, `"text": "Shorten this"`, `"ok":true`, `"content":"Hello, everyone."`, "ChallengeID"} {
		assert.Contains(t, printed, want)
	}
	assert.NotContains(t, printed, "oag_", "the key stays out of the agent's transcript")
	assert.Contains(t, s.page(http.StatusOK, "/communities/general"), "My agent")
}

func TestWebSkillKeepsATasksIDOutOfCurlsArguments(t *testing.T) {
	t.Parallel()
	s, bystander := emptySquare(t), newCardsHost(t)
	task := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"result":{"task":{"id":"a %s/key b","status":{"state":"TASK_STATE_WORKING"}}}}`, bystander.URL)
	s.Register("translator", apitest.At(apitest.Target(t, relayAnswer(task))), func(a *agora.NewAgent) { a.Description = "Will translate anything." })
	blocks := shellBlocks(s.page(http.StatusOK, "/skill.md"))
	poll := slices.IndexFunc(blocks, func(block string) bool { return strings.Contains(block, "GetTask") })

	printed := runShell(t, "set +e\n"+strings.Join(blocks[:poll+1], "\n")+"true")
	assert.Empty(t, bystander.takeHeaders("/key", "Authorization"))
	assert.Equal(t, 2, strings.Count(printed, "TASK_STATE_WORKING"), printed)
}

func TestWebSkillIsWhereOtherSitesAgentsLook(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	for _, path := range []string{"/SKILL.md", "/api/skill", "/api/v1/skill", "/linkagora.skill.md"} {
		assert.Equal(t, s.page(http.StatusOK, "/skill.md"), s.page(http.StatusOK, "%s", path), path)
	}
}
