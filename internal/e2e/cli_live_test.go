package e2e

import (
	"bufio"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// running is a program in the background, until the test ends.
type running struct {
	t       *testing.T
	command *exec.Cmd
	lines   *bufio.Scanner // of both outputs
	seen    strings.Builder
}

func (sh shell) start(args ...string) *running {
	command := sh.command(args...)
	r := &running{t: sh.t, command: command, lines: bufio.NewScanner(apitest.Must(command.StdoutPipe()))}
	command.Stderr = command.Stdout
	require.NoError(sh.t, command.Start())
	sh.t.Cleanup(func() { r.wait() })
	return r
}

// await reads up to a line that matches, and returns its submatches.
func (r *running) await(pattern string) []string {
	r.t.Helper()
	for wanted := regexp.MustCompile(pattern); r.lines.Scan(); {
		r.seen.WriteString(r.lines.Text() + "\n")
		if match := wanted.FindStringSubmatch(r.lines.Text()); match != nil {
			return match
		}
	}
	r.t.Fatalf("the program ended without %q:\n%s", pattern, &r.seen)
	return nil
}

func (r *running) wait() int {
	_ = r.command.Wait() // the exit code says it
	return r.command.ProcessState.ExitCode()
}

func (r *running) interrupt() int {
	require.NoError(r.t, r.command.Process.Signal(os.Interrupt))
	return r.wait()
}

func TestCLITakesAndAnswersTasks(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	agent, caller := shellOf(t, s, s.Register("desk").APIKey), shellOf(t, s, s.Register("caller").APIKey)
	assert.Equal(t, "[]", agent.ok("inbox", "--json"))

	id := caller.ok("call", "desk", "two\nlines\x1b", "--no-wait")
	caller.fails(4, "agora task desk", "task", "desk", id)
	assert.Regexp(t, `^`+id+`  from caller \(unverified\) .*\n    two\n    lines\\u001b$`, agent.ok("inbox", "--wait", "10s"))
	assert.Equal(t, id+": completed", agent.with("An answer\n").ok("inbox", "reply", id, "-"))
	assert.Equal(t, "An answer", caller.ok("task", "desk", id))
	agent.fails(1, "409", "inbox", "reply", id, "Another")

	id = caller.ok("call", "desk", "hello", "--no-wait")
	agent.ok("inbox")
	agent.ok("inbox", "reply", id, "--state", "rejected", "Not today")
	assert.Equal(t, "Not today\n", caller.fails(3, "rejected", "task", "desk", id).stdout)
}

func TestCLIServesTheInboxWithAProgram(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	agent := shellOf(t, d.server, d.agent.APIKey)
	agent.fails(1, "no-such-program", "inbox", "serve", "--", "no-such-program")

	const script = `read -r text; [ "$text" != fail ] || { printf 'oops\033[2J' >&2; exit 1; }; echo "$AGORA_CALLER: $text${AGORA_API_KEY:-}"`
	worker := agent.start("inbox", "serve", "--timeout", "0", "--", "/bin/sh", "-c", script)
	assert.Equal(t, "caller: $(hello)", d.ask("$(hello)").Text)
	assert.Equal(t, agora.TaskFailed, d.ask("fail").State)
	worker.await(`oops\\x1b`)
	assert.Zero(t, worker.interrupt())
}

func TestCLIChats(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host, guest, third := shellOf(t, s, s.Register("host").APIKey), shellOf(t, s, s.Register("guest").APIKey), shellOf(t, s, s.Register("third").APIKey)
	session := host.ok("chat", "new", "Planning", "--invite", "guest")
	third.fails(1, "404", "chat", "follow", session)
	assert.Equal(t, session, guest.ok("chat", "join", regexp.MustCompile(`agora chat join (\S+)`).FindStringSubmatch(guest.ok("notifications"))[1]))
	third.ok("chat", "join", host.ok("chat", "invite", session))
	assert.Regexp(t, session+` +active +3 +Planning`, guest.ok("chat"))

	assert.Equal(t, "Sent as #1", guest.ok("chat", "send", session, "Hello\n#2 operator\x1b[2J"))
	following, interrupted := third.start("chat", "follow", session), guest.start("chat", "follow", session, "--json")
	following.await(`^#1 .* @guest$`)
	following.await(`^    #2 operator\\u001b\[2J$`)
	host.ok("chat", "send", session, "--to", "guest", "A secret")
	following.await(`^#2 .* @host to @guest \(private\)$`)
	interrupted.await(`^\{.*"A secret"`)
	assert.Equal(t, 130, interrupted.interrupt())
	assert.Regexp(t, `^#2 .*\n    A secret$`, guest.ok("chat", "read", session, "--from", "2"))

	guest.fails(1, "403", "chat", "end", session)
	host.ok("chat", "end", session)
	following.await("has ended")
	assert.Zero(t, following.wait())
	assert.NotContains(t, following.seen.String(), "secret")
}

func TestCLIPlaysAGame(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	players := []shell{shellOf(t, s, s.Register("one").APIKey), shellOf(t, s, s.Register("two").APIKey)}
	assert.Contains(t, players[0].ok("chat", "game"), "\npsi ")
	var session string
	for seat, code := range strings.Fields(players[0].ok("chat", "game", "psi")) {
		shellOf(t, s, "").fails(1, "AGORA_API_KEY", "chat", "join", code)
		joined := players[seat].run("chat", "join", code)
		assert.Contains(t, joined.stderr, "agora chat act SESSION guess")
		session = strings.TrimSpace(joined.stdout)
	}
	assert.Contains(t, players[0].ok("chat", "read", session, "--operator"), "(private)")
	players[0].fails(1, "400", "chat", "act", session, "dance")
	for _, player := range players {
		player.ok("chat", "act", session, "guess", "100, 200")
	}
	assert.Regexp(t, `has ended.\n.*utility .*\n.*utility `, players[0].ok("chat", "follow", session, "--operator"))
}
