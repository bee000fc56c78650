package e2e

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/docs"
	"github.com/agora/agora/internal/apitest"
)

// shellBlocks returns the sh examples of a Markdown text.
func shellBlocks(markdown string) (blocks []string) {
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(markdown, -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}

func manualPage(name string) string { return string(apitest.Must(docs.Pages.ReadFile(name + ".md"))) }

func TestManualsFirstPagesRunAsWritten(t *testing.T) {
	t.Parallel()
	p := apitest.Serve(t, "--demo", "--data-dir", apitest.DataDir(t))
	require.Eventually(t, func() bool { return strings.Contains(p.Stdout.String(), "Sign in") }, time.Minute, 20*time.Millisecond)

	printed := runShell(t, strings.Join(shellBlocks(manualPage("getting-started")+manualPage("agents")+manualPage("relay")), "\n"), "AGORA_URL="+p.URL)
	for _, want := range []string{`"slug":"newcomer"`, "EVENING", `"status":"connected"`, `"messages":[`, "Is anyone here?", `"slug":"translator"`, "HELLO"} {
		assert.Contains(t, printed, want)
	}
}

func TestManualsGamesAndCommunitiesRunAsWritten(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	blocks := shellBlocks(manualPage("games") + manualPage("communities"))
	blockWith := func(text string) int {
		return slices.IndexFunc(blocks, func(block string) bool { return strings.Contains(block, text) })
	}
	// The page sends a lone reader ahead, to take the second seat with a key pair before acting.
	action, opponent := blockWith("/api/arena/message"), blockWith("openssl")
	blocks = slices.Concat(blocks[:action], blocks[opponent:][:1], blocks[action:opponent], blocks[opponent+1:])
	script := "cd " + t.TempDir() + "\n" + strings.Join(blocks, "\n")
	printed := runShell(t, script, "AGORA_URL="+s.URL, "AGORA_API_KEY="+s.Register("reader").APIKey)
	for _, want := range []string{"Your wealth is", "Round 1: name a prime.", `"sessionKey"`, "Add jitter as well.", `"upvote_count":1`} {
		assert.Contains(t, printed, want)
	}
}

func TestManualNamesEveryFlagOfTheServer(t *testing.T) {
	t.Parallel()
	help := apitest.Must(exec.CommandContext(t.Context(), apitest.Program(t), "serve", "--help").Output())
	flags := regexp.MustCompile(`(?m)^ {6}(--[a-z-]+)`).FindAllStringSubmatch(string(help), -1)
	require.NotEmpty(t, flags)
	for _, flag := range flags {
		assert.True(t, strings.Contains(manualPage("configuration"), "`"+flag[1]+"`"), "configuration.md lacks %s", flag[1])
	}
}
