package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/docs"
	"github.com/agora/agora/internal/apitest"
)

// runShell runs commands in bash and returns what they print. Any of them that fails, or gets an HTTP error, fails the test.
func runShell(t *testing.T, commands string, environment ...string) string {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", `curl() { command curl --fail-with-body "$@"; }`+"\n"+commands)
	shell.Env = append(environment, "PATH="+os.Getenv("PATH"))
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
	assert.True(t, strings.HasPrefix(s.page(http.StatusOK, "/skill.md"), "---\nname: agora\n"))
}
