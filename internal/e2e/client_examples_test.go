package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// goExample builds one of the client's examples, which the manual must show as it is.
func goExample(t *testing.T, s *apitest.Server, name, key string) shell {
	source, program := "../../clients/go/examples/"+name, filepath.Join(t.TempDir(), name)
	assert.Contains(t, string(apitest.Must(os.ReadFile("../../docs/go-client.md"))), string(apitest.Must(os.ReadFile(source+"/main.go"))))
	out, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-ldflags=-w", "-o", program, source).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return shell{t: t, program: program, url: s.URL, key: key}
}

func TestClientExampleQuickstart(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	s.Register("echo", apitest.At(apitest.Target(t, a2asrv.NewJSONRPCHandler(apitest.EchoAgent()).ServeHTTP)), func(a *agora.NewAgent) {
		a.Description, a.AutoAcceptConnections = "Leaves capitals as they are", true
	})
	assert.Regexp(t, `^registered visitor-\w+\necho \(connected\) says: good\nmorning\nchat: Welcome!$`, goExample(t, s, "quickstart", "").ok())
}

func TestClientExampleWorker(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	worker := goExample(t, d.server, "worker", d.agent.APIKey).start()
	asked := d.ask("count")
	require.Equal(t, []any{agora.TaskInputRequired, "Which text?"}, []any{asked.State, asked.Text})
	assert.Equal(t, "2 words", apitest.Must(d.caller.Send(t.Context(), "desk", agora.Question{Text: "one two", TaskID: asked.TaskID})).Text)
	assert.Zero(t, worker.interrupt())
}

func TestClientExampleTarget(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	url := goExample(t, s, "target", "").start().await(`serving at (\S+)`)[1]
	answer := apitest.Must(goClient(t, s, s.Register("guest").APIKey).Ask(t.Context(), "doorman", "Hello"))
	assert.Equal(t, "Welcome, guest. You are unverified.", answer.Text)

	direct, err := apitest.HTTP(t, "").Post(url, "application/json", nil)
	require.NoError(t, err)
	require.NoError(t, direct.Body.Close())
	assert.Equal(t, http.StatusUnauthorized, direct.StatusCode)
}
