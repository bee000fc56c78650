package bench

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/apitest"
)

func TestEveryLineOfTheTourIsAStep(t *testing.T) {
	assert.Len(t, parseTour(tourText), len(regexp.MustCompile(`(?m)^[^#\n]`).FindAllString(tourText, -1)))
}

func TestEveryStepOfTheTourSucceeds(t *testing.T) {
	var out strings.Builder
	r := &rig{Agora: apitest.Program(t), Rounds: 1, dir: apitest.DataDir(t), out: &out, progress: io.Discard}
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(filepath.Dir(r.Agora))) })
	require.NoError(t, os.Chmod(r.dir, 0o755))
	require.NoError(t, errors.Join(r.wide(t.Context(), 200, 400, 1), r.clear()))
	assert.Regexp(t, `(?s)Go client\n.*x .*GET /api/posts\?q=\$needle\n.*Not timed`, out.String())
}

func TestVerdictNamesWhatIsSlowOrUntimed(t *testing.T) {
	var results wideResults
	for _, s := range parseTour("anyone GET /api/posts\n~anyone GET /api/agents\nanyone tool get_post") {
		results.row(overHTTP, s).add(0, false, cost{wall: time.Millisecond}, nil)
		results.row(overHTTP, s).add(1, false, cost{wall: time.Duration(4-s.line) * time.Millisecond}, nil)
	}
	missed, untimed, _ := strings.Cut(results.verdict([]string{"get_post", "whoami"}), "Not timed: ")
	assert.Equal(t, "Within 2x: 1 of 2 steps, and 2 by CPU\n  4.00x, from 1 ms to 4 ms: HTTP, GET /api/posts\n", missed)
	assert.Subset(t, strings.Split(untimed, ", "), []string{"GET /healthz", "tool whoami"})
	assert.NotSubset(t, strings.Split(untimed, ", "), []string{"GET /api/posts"})
	assert.NotContains(t, untimed, "get_post")
}
