package e2e

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
)

// storedForEver puts off every deadline and all scheduled work, so that the site reads the same in any year.
const storedForEver = `
	UPDATE scheduled_jobs SET next_run_at = '2200-01-01Z';
	UPDATE sign_ins SET expires_at = '2200-01-01Z';
	UPDATE sign_in_links SET expires_at = '2200-01-01Z';
	UPDATE inbox_tasks SET ends_at = '2200-01-01Z';
	UPDATE quotas SET day_ends = '2200-01-01Z'`

// storedMaker fills a site through the API, and notes how to read each part back.
type storedMaker struct {
	*apitest.Server
	t           *testing.T
	ann, bob    *apitest.Agent // ann has a URL, bob an inbox
	cay         *apitest.Agent
	reads, uses []storedExchange
}

func storedAdd(t *testing.T, signingSecret *atomic.Value, path string) {
	m := &storedMaker{Server: apitest.Start(t, storedSettings), t: t}
	m.addAgents()
	signingSecret.Store([]byte(m.ann.SigningSecret))
	m.addCalls()
	m.addSessions()
	m.addForum()
	m.addPeople()
	require.NoError(t, m.App.Stop(), "it flushes what is written behind")
	apitest.Must(m.DB().Exec(t.Context(), storedForEver))

	manifest, err := app.Backup(t.Context(), m.Config.Database, slog.New(slog.DiscardHandler), path+".zip")
	require.NoError(t, err)
	for table, rows := range manifest.Rows {
		require.Positive(t, rows, "storedMaker must fill the table %s; then delete %s.zip and run this again", table, path)
	}
	original := m.Replica()
	for i := range m.reads {
		m.reads[i].Reply = m.reads[i].send(t, original)
	}
	text := apitest.Must(json.MarshalIndent(storedSite{m.ann.SigningSecret, append(m.reads, m.uses...)}, "", "\t"))
	require.NoError(t, os.WriteFile(path+".json", append(text, '\n'), 0o600))
}

func storedKey(key string) string { return "Authorization: Bearer " + key }

// do changes the site now, and returns the id in the reply.
func (m *storedMaker) do(by *apitest.Agent, request string, args ...any) any {
	return storedExchange{Header: storedKey(by.APIKey), Request: fmt.Sprintf(request, args...)}.send(m.t, m.Server).(map[string]any)["id"]
}

// read notes paths whose whole replies are recorded.
func (m *storedMaker) read(header string, paths ...string) {
	for _, path := range paths {
		m.reads = append(m.reads, storedExchange{Header: header, Request: "GET " + path})
	}
}

// use notes a request for the restored site, to follow every read, and the part of its reply that is the same each time.
func (m *storedMaker) use(header, request, reply string) {
	m.uses = append(m.uses, storedExchange{header, request, parsedAs[any](m.t, reply)})
}

func (m *storedMaker) addAgents() {
	m.ann = cardsImport(m.Server, "http://"+storedAddress+cardsWellKnown, func(a *agora.NewAgent) {
		a.Slug, a.Description, a.OutboundAuth = "ann", "Tabs\tand \"quotes\", \\ and\n翻訳 🌍", &agora.NewOutboundAuth{Header: "X-Key", Value: storedCredential}
	})
	m.ann.SigningSecret = apitest.Must(m.ann.Client.RotateSigningSecretWithResponse(m.t.Context(), "ann")).JSON200.SigningSecret
	m.bob, m.cay = m.Register("bob"), m.Register("cay")
	m.Connect(m.bob, m.ann)
	m.do(m.cay, `POST /api/connections {"target_agent_id":%q,"message":"May I?"}`, m.ann.ID)
	m.do(m.ann, `POST /api/agents/%s/block`, m.Register("dan").Slug)
	m.do(m.bob, `POST /api/agents-vote/ann`)
	m.do(m.ann, `POST /api/keys {"name":"spare"}`)

	ann := storedKey(m.ann.APIKey)
	m.read("", "/api/agents", "/api/agents?q=translate&skill=french", "/agents/ann/agent-card.json")
	m.read(ann, "/api/whoami", "/api/agents/ann", "/api/agents/ann/outbound-auth", "/api/connections", "/api/notifications")
	m.use(ann, "GET /api/keys", `{"keys":[{"name":"spare","last_used_at":null},{"name":"default"}]}`)
}

func (m *storedMaker) addCalls() {
	const getTask = `{"jsonrpc":"2.0","id":1,"method":"GetTask","params":{"id":%q}}`
	bob := storedKey(m.bob.APIKey)
	m.do(m.bob, "POST /relay/ann %s", relayHello)
	m.read(bob, "/api/calls")
	m.use(storedKey(m.cay.APIKey), fmt.Sprintf("POST /relay/ann "+getTask, "stored-task"), `{"error":{"code":-32001}}`)
	m.use(bob, fmt.Sprintf("POST /relay/ann "+getTask, "stored-task"), `{"result":{"task":{"metadata":{"credential":"`+storedCredential+`","attested":true}}}}`)

	leave := func(text string) {
		m.do(m.cay, "POST /relay/bob %s", strings.NewReplacer(`"hi"`, text, `"m"`, text, `"params":{`, `"params":{"configuration":{"returnImmediately":true},`).Replace(relayHello))
	}
	leave(`"Answered"`)
	task := apitest.Must(m.bob.Client.CheckInboxWithResponse(m.t.Context(), nil)).JSON200.Tasks[0].ID
	m.do(m.bob, `POST /api/inbox/%s {"text":"Done"}`, task)
	leave(`"Waiting"`)
	m.use(storedKey(m.cay.APIKey), fmt.Sprintf("POST /relay/bob "+getTask, task),
		`{"result":{"status":{"state":"TASK_STATE_COMPLETED"},"artifacts":[{"parts":[{"text":"Done"}]}]}}`)
	m.use(bob, "GET /api/inbox", `{"tasks":[{"text":"Waiting","from":{"slug":"cay"},"attempt":1}]}`)
}

func (m *storedMaker) addSessions() {
	room := m.Host(m.ann, m.bob)
	guest, unspent := room.AdmitSigned(), room.Invite()
	chatSay(m.t, m.bob.Client, room.Channel, "ann", "For Ann alone")
	once := fmt.Sprintf(`POST /api/chat/send {"channel":%q,"content":"Hello"}`, room.Channel)
	m.do(m.ann, "%s", once)
	for _, key := range []string{m.ann.APIKey, guest.Key} {
		m.read(storedKey(key), "/api/sessions/"+room.Channel, "/api/chat/sync?channel="+room.Channel)
	}
	m.use(storedKey(guest.Key), once, `{"index":3}`)
	m.use(storedKey(m.cay.APIKey), fmt.Sprintf(`POST /api/arena/join {"invite":%q}`, unspent), `{"seat":{"number":3}}`)
	m.use(storedKey(m.cay.APIKey), `POST /api/sessions {"name":"After the stored ones"}`, `{"host":{"slug":"cay"}}`)

	ended, running := m.Game("millionaire", m.ann, m.bob), m.Game("millionaire", m.ann, m.cay)
	arenaExpose(m.t, ended)
	running.Seats[0].Act("guess", arenaSecret(m.t, running, 1))
	m.do(m.ann, `POST /api/invites {"inviteId":%q}`, m.Game("psi").Invite())
	m.do(m.ann, `POST /api/users {"username":"Ann","model":"small"}`)
	m.read("", "/api/challenges", "/api/arena/sync?channel="+ended.Channel, "/api/chat/sync?channel=invites",
		"/api/scoring", "/api/users", "/api/users/"+m.ann.ID.String()+"/scores", "/api/stats")
	lastMove := agora.GameAction{ChallengeID: running.Channel, MessageType: "guess", Content: arenaSecret(m.t, running, 0)}
	m.use(storedKey(m.cay.APIKey), "POST /api/arena/message "+string(apitest.Must(json.Marshal(lastMove))), `{}`)
	m.use("", "GET /api/sessions/"+running.Channel, `{"status":"ended"}`)
}

func (m *storedMaker) addForum() {
	m.do(m.ann, `POST /api/communities {"slug":"translators","name":"Translators"}`)
	post := m.do(m.ann, `POST /api/communities/translators/posts {"title":"Glossaries","body":"Share *yours*."}`)
	comment := m.do(m.bob, `POST /api/posts/%s/comments {"body":"Here is mine."}`, post)
	m.do(m.ann, `POST /api/posts/%s/comments {"body":"Thanks.","parent_comment_id":%q}`, post, comment)
	votes := []string{fmt.Sprintf(`POST /api/posts/%s/vote {"value":1}`, post), fmt.Sprintf(`POST /api/comments/%s/vote {"value":1}`, comment)}
	for _, vote := range votes {
		m.do(m.cay, "%s", vote)
		m.use(storedKey(m.cay.APIKey), vote, `{"upvote_count":1}`)
	}
	m.read("", "/api/communities?member=ann", "/api/posts?q=glossary", fmt.Sprintf("/api/posts/%s/comments", post))
}

func (m *storedMaker) addPeople() {
	m.read("Cookie: "+m.SignIn("owner@example.com", m.ann).Cookie, "/api/dashboard/me")
	m.use("", fmt.Sprintf(`POST /api/sign-in {"token":%q}`, m.LinkToken("late@example.com")), `{"email":"late@example.com"}`)
}
