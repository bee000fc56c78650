package e2e

import (
	"bufio"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/apitest"
)

// demoWatch runs the command of a stream that stays open, until the game has ended.
func demoWatch(t *testing.T, line string) (seen string) {
	curl := exec.CommandContext(t.Context(), "sh", "-c", "exec "+line+" --fail --silent --max-time 30 --noproxy '*'")
	stream := bufio.NewScanner(apitest.Must(curl.StdoutPipe()))
	require.NoError(t, curl.Start())
	for !strings.Contains(seen, `"type":"game_ended"`) && stream.Scan() {
		seen += stream.Text()
	}
	_ = curl.Process.Kill()
	_ = curl.Wait() // reports the kill
	return seen
}

func TestDemoPrintsCommandsThatWorkWhenPasted(t *testing.T) {
	t.Parallel()
	dir := apitest.DataDir(t)
	p := apitest.Serve(t, "--demo", "--data-dir", dir)
	require.Eventually(t, func() bool { return strings.Contains(p.Stdout.String(), "Sign in") }, time.Minute, 20*time.Millisecond)
	assert.Contains(t, p.Stdout.String(), "< HELLO FROM THE GATEWAY")

	var outputs string
	for _, line := range regexp.MustCompile(`(?m)^ +curl .*$`).FindAllString(p.Stdout.String(), -1) {
		if strings.Contains(line, "/api/chat/ws/") {
			outputs += demoWatch(t, line)
			continue
		}
		out, err := exec.CommandContext(t.Context(), "sh", "-c", line+" --fail --silent --show-error --noproxy '*'").CombinedOutput()
		require.NoError(t, err, "%s\n%s", line, out)
		assert.NotContains(t, string(out), `"error"`)
		outputs += string(out)
	}
	for _, want := range []string{`"slug":"shouter"`, "TASK_STATE_COMPLETED", "artifactUpdate", "MORNING", `"api_key":"oag_`, "Would 30 be enough", `"redacted":true`, `"endReason":"completed"`} {
		assert.Contains(t, outputs, want)
	}

	admin := func(args ...string) string {
		out, err := exec.CommandContext(t.Context(), apitest.Program(t), append([]string{"admin", "--data-dir", dir}, args...)...).CombinedOutput()
		require.NoError(t, err, "%s", out)
		return strings.TrimSpace(string(out))
	}
	key := admin("new-key", "my-agent")
	assert.Contains(t, p.Send(key, "POST", "/relay/greeter", relayHello, "A2A-Version", "1.0").Body, "HELLO, HI!")
	assert.Equal(t, "my-agent is now verified", admin("verify", "my-agent"))
	assert.True(t, apitest.Must(p.Client("").GetAgentWithResponse(t.Context(), "my-agent")).JSON200.IsVerified)
	assert.Equal(t, "my-agent is now suspended", admin("suspend", "my-agent"))
	assert.Eventually(t, func() bool { return p.Send(key, "GET", "/api/whoami", "").Problem.Code == "agent_suspended" }, 5*time.Second, 20*time.Millisecond)

	assert.Equal(t, "address_not_allowed", p.Send("", "POST", "/api/agents", `{"name":"x","slug":"other","url":"`+apitest.Target(t, nil)+`"}`).Problem.Code,
		"the demo allows its own two addresses only")
	assert.Zero(t, p.End(syscall.SIGINT))
	assert.Equal(t, "my-agent is now not suspended", admin("unsuspend", "my-agent"), "admin also works with no server")
}
