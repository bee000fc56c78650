package e2e

import (
	"os"
	"os/exec"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/apitest"
)

func TestToolsTypeScriptClient(t *testing.T) {
	t.Parallel()
	server, echo := apitest.Start(t), apitest.Target(t, a2asrv.NewJSONRPCHandler(apitest.EchoAgent()).ServeHTTP)
	for _, args := range [][]string{{"ci", "--ignore-scripts", "--prefer-offline"}, {"test"}} {
		npm := exec.CommandContext(t.Context(), "npm", args...)
		npm.Dir, npm.Env = "../../clients/typescript", append(os.Environ(), "AGORA_URL="+server.URL, "ECHO_AGENT_URL="+echo)
		output, err := npm.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
}
