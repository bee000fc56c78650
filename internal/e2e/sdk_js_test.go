package e2e

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// It needs Node.js 26 or later, and fails without it.
func TestSDKForJavaScriptReachesBothKindsOfAgent(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/a2a-js")))
	run := func(program string, args ...string) string {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir = dir
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}
	run("npm", "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")

	site := newSDKSite(t)
	urls := slices.Sorted(maps.Values(site.cards))
	for _, sdk := range []string{"./current.js", "./legacy.js"} {
		output := run("node", append([]string{"run.js", sdk, site.caller.APIKey, site.other.APIKey}, urls...)...)
		for _, url := range urls {
			assert.Contains(t, output, "passed "+url+"\n", sdk)
		}
	}
}
