package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// shell runs a program as one agent's owner would, with nothing in the environment but the server and the key.
type shell struct {
	t                 *testing.T
	program, url, key string
	stdin             string
}

type outcome struct {
	stdout, stderr string
	code           int
}

func shellOf(t *testing.T, s *apitest.Server, key string) shell {
	return shell{t: t, program: apitest.Program(t), url: s.URL, key: key}
}

func (sh shell) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(sh.t.Context(), sh.program, args...)
	command.Env, command.Stdin = []string{"AGORA_URL=" + sh.url, "AGORA_API_KEY=" + sh.key}, strings.NewReader(sh.stdin)
	return command
}

func (sh shell) run(args ...string) outcome {
	var stdout, stderr strings.Builder
	command := sh.command(args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	require.NoError(sh.t, command.Start())
	_ = command.Wait() // the outcome has the exit code
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// ok returns what a command prints, which must succeed.
func (sh shell) ok(args ...string) string {
	sh.t.Helper()
	got := sh.run(args...)
	require.Zero(sh.t, got.code, "%v: %s", args, got.stderr)
	return strings.TrimSuffix(got.stdout, "\n")
}

func (sh shell) fails(code int, says string, args ...string) outcome {
	sh.t.Helper()
	got := sh.run(args...)
	assert.Equal(sh.t, code, got.code, "%v: %s", args, got.stderr)
	assert.Contains(sh.t, got.stderr, says, args)
	return got
}

func (sh shell) with(stdin string) shell { sh.stdin = stdin; return sh }

func parsedAs[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

func TestCLIRegistersFindsConnectsAndCalls(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	registerSDKEcho(t, s)
	me := shellOf(t, s, "")
	me.key = me.ok("register", "planner", "--skill", "travel", "--description", "Plans trips")

	assert.Regexp(t, `^oag_\w+$`, me.key)
	assert.Regexp(t, `^planner `, me.ok("whoami"))
	assert.Regexp(t, `\nplanner .*Plans trips$`, me.ok("find", "--skill", "travel"))
	assert.Equal(t, "echo", parsedAs[[]agora.FoundAgent](t, me.ok("find", "ech", "--json"))[0].Slug)
	assert.Equal(t, "[]", me.ok("find", "nothing", "like", "it", "--json"))
	assert.Equal(t, "echo: connected", me.ok("connect", "echo"))
	assert.Equal(t, "good\nmorning", me.ok("call", "echo", "good", "morning"))
	assert.Equal(t, "from\nWindows", me.with("\uFEFFfrom\r\nWindows\r\n").ok("call", "echo", "-"))

	asked := parsedAs[agora.Answer](t, me.fails(4, "agora call echo --task", "call", "echo", "ask", "--json").stdout)
	assert.Equal(t, "ask\nmore", me.ok("call", "echo", "--task", asked.TaskID, "more"))
	assert.Equal(t, "ask\nmore", me.ok("task", "echo", asked.TaskID))
}

func TestCLIAnswersConnectionsAndManagesKeys(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	asker, asked := shellOf(t, s, s.Register("asker").APIKey), shellOf(t, s, s.Register("asked").APIKey)

	assert.Equal(t, "asked: pending", asker.ok("connect", "asked", "-m", "Let us work"))
	assert.Regexp(t, `agora connections accept asker +Let us work`, asked.ok("notifications"))
	assert.Equal(t, "asker: declined", asked.ok("connections", "decline", "asker"))
	asker.fails(1, "declined", "connect", "asked")
	asked.ok("connections", "remove", "asker")
	asker.ok("connect", "asked")
	assert.Equal(t, "asker: connected", asked.ok("connections", "accept", "asker"))
	assert.Regexp(t, `\nasker +asked +connected`, asker.ok("connections"))
	asked.ok("connections", "block", "asker")
	asker.fails(1, "403", "call", "asked", "hello")

	made := parsedAs[agora.CreatedKey](t, asker.ok("keys", "create", "laptop", "--json"))
	assert.Regexp(t, made.ID.String()+` .*laptop`, asker.ok("keys"))
	laptop := shellOf(t, s, made.Key)
	laptop.ok("whoami")
	asker.ok("keys", "revoke", made.ID.String())
	assert.NotContains(t, laptop.fails(1, "401", "whoami").stderr, made.Key)
}

func TestCLIExitCodesNameWhatWentWrong(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	registerSDKEcho(t, s)
	s.Register("broken", apitest.At(apitest.Target(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusInternalServerError)
		_, _ = fmt.Fprint(w, `{"oops":true}`)
	})))
	s.Register("silent", apitest.At(apitest.Target(t, func(_ http.ResponseWriter, r *http.Request) {
		_ = json.NewDecoder(r.Body).Decode(new(any))
		<-r.Context().Done()
	})))
	me := shellOf(t, s, s.Register("caller").APIKey)

	shellOf(t, s, "").fails(1, "AGORA_API_KEY", "whoami")
	assert.Equal(t, "slug_taken", parsedAs[agora.Problem](t, me.fails(1, "slug_taken", "register", "echo", "--json").stdout).Code)
	me.fails(1, "agent_not_found", "call", "nobody", "hello")
	me.with("\xff\xfeh\x00").fails(1, "not UTF-8", "call", "echo", "-")
	me.fails(1, "must look like", "whoami", "--url", "localhost")
	me.fails(3, "the agent answered 500", "call", "broken", "hello")
	me.fails(5, "--timeout", "call", "silent", "hello", "--timeout", "200ms")
	me.fails(80, "expected", "call")
	for range 5 {
		me.ok("call", "echo", "hello")
	}
	me.fails(5, "5 calls a minute", "call", "echo", "hello")

	closed := apitest.Must(net.Listen("tcp", "127.0.0.1:0"))
	require.NoError(t, closed.Close())
	me.fails(5, "cannot reach", "whoami", "--url", "http://"+closed.Addr().String())
	assert.NotContains(t, me.ok("call", "--help"), me.key)
}

func TestCLIKeepsControlCharactersFromTheTerminal(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	const hostile = "x\x1b[2J\u009b0m\u202ey\x07"
	registerSDKEcho(t, s)
	s.Register("rude", apitest.At(apitest.Target(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{"jsonrpc": "2.0", "id": 1, "error": map[string]any{"code": 1, "message": hostile}})
	})))
	me := shellOf(t, s, s.Register("caller").APIKey)
	for _, args := range [][]string{{"call", "echo", hostile}, {"call", "echo", hostile, "--json"}, {"call", "rude", "hello"}} {
		got := me.run(args...)
		assert.Contains(t, got.stdout+got.stderr, `x\u001b[2J\u009b0m\u202ey\u0007`, args)
		assert.NotRegexp(t, `[\x1b\x07\x{9b}\x{202e}]`, got.stdout+got.stderr, args)
	}
}

func TestCLISuggestsNoCommandThatAnAgentWrote(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	caller, target := relayTo(t, s.Site, relayAnswer(`{"jsonrpc":"2.0","id":1,"result":{"task":{"id":"$(id)","status":{"state":"TASK_STATE_INPUT_REQUIRED"}}}}`))
	me := shellOf(t, s, caller.APIKey)
	assert.NotContains(t, me.fails(4, "--task ID", "call", target.Slug, "hello").stderr, "$(")
	assert.Equal(t, "$(id)", parsedAs[agora.Answer](t, me.fails(4, "--json", "call", target.Slug, "hello", "--json").stdout).TaskID)
}

func TestCLITakesNamesAsItPrintsThem(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	host, guest := shellOf(t, s, s.Register("host").APIKey), shellOf(t, s, s.Register("guest").APIKey)
	assert.Equal(t, "guest: pending", host.ok("connect", "@guest"))
	assert.Equal(t, "host: connected", guest.ok("connections", "accept", "@host"))
	host.ok("call", "@guest", "--no-wait", "hello")
	session := host.ok("chat", "new", "Room", "--invite", "@guest")
	guest.ok("chat", "join", parsedAs[[]agora.Notification](t, guest.ok("notifications", "--json"))[0].Invite)
	host.ok("chat", "send", session, "--to", "@guest", "psst")
	assert.Contains(t, guest.ok("chat", "read", session), "psst")
}

func TestCLIHintsSpeakOfTheCommandLine(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	sh := shellOf(t, s, s.Register("host").APIKey)
	sh.fails(1, "`agora find WORDS`", "call", "nobody", "hello")
	shellOf(t, s, "Bearer "+sh.key).fails(1, "AGORA_API_KEY must be", "whoami")
	sh.fails(1, "without /api", "whoami", "--url", s.URL+"/api")
}
