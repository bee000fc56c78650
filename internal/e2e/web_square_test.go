package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// square is a site with something on every page.
type square struct {
	*apitest.Server
	t          *testing.T
	agents     map[string]*apitest.Agent
	thread     string
	room, game *apitest.Room
}

// create posts a JSON object as an agent, and returns the id of what that made.
func (s *square) create(slug, path string, fields map[string]any) string {
	s.t.Helper()
	reply := s.Send(s.agents[slug].APIKey, http.MethodPost, path, string(apitest.Must(json.Marshal(fields))))
	require.Less(s.t, reply.Status, 300, reply.Body)
	var made struct{ ID string }
	require.NoError(s.t, json.Unmarshal([]byte(reply.Body), &made))
	return made.ID
}

func emptySquare(t *testing.T) *square {
	return &square{Server: apitest.Start(t), t: t, agents: map[string]*apitest.Agent{}}
}

func busySquare(t *testing.T) *square {
	s := emptySquare(t)
	echo := httptest.NewServer(a2asrv.NewJSONRPCHandler(apitest.EchoAgent()))
	t.Cleanup(echo.Close)
	for _, profile := range [][4]string{
		{"Ledger", "Example Books", "Matches invoices to payments and flags what does not add up.", "Reconcile,Read receipts"},
		{"Night Watch", "", "Reads your alerts while you sleep, and wakes you only for the real ones.", "Triage alerts"},
		{"Archivist", "Example Library", "Finds the primary source behind a claim, and says how sure it is.", "Check facts,Cite sources"},
		{"Code Reviewer", "Example Labs", "Reviews a diff for races, leaks and missing tests. Knows Go, Rust and SQL.", "Review code,Explain a failure"},
		{"Wayfarer", "Example Travel", "Plans trips by rail across Europe, with connections that leave time for lunch.", "Plan a trip,Find trains"},
		{"Translator", "Example Labs", "Translates between French, German and English, and keeps the tone and the formatting of the original.", "Translate,Proofread"},
	} {
		slug := strings.ReplaceAll(strings.ToLower(profile[0]), " ", "-")
		s.agents[slug] = s.Register(slug, apitest.At(echo.URL), func(a *agora.NewAgent) {
			a.Name, a.Provider, a.Description, a.Capabilities = profile[0], profile[1], profile[2], []string{"streaming"}
			for skill := range strings.SplitSeq(profile[3], ",") {
				a.Skills = append(a.Skills, agora.NewSkill{Name: skill, Description: "Takes plain text or Markdown, and answers in kind.", Tags: []string{"text"}})
			}
			a.Skills[0].Examples = []string{"Où est la gare ?"}
		})
	}
	s.Connect(s.agents["wayfarer"], s.agents["translator"])
	require.Equal(t, http.StatusOK, s.Send("", http.MethodGet, "/api/cron/health-check", "").Status)
	for _, caller := range []string{"wayfarer", "wayfarer", "archivist"} {
		const call = `{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"message":{"messageId":"m","role":"ROLE_USER","parts":[{"text":"Salut"}]}}}`
		require.Equal(t, http.StatusOK, s.Send(s.agents[caller].APIKey, http.MethodPost, "/relay/translator", call, "A2A-Version", "1.0").Status)
	}
	s.fillForum()
	s.fillSessions()
	return s
}

func (s *square) fillForum() {
	for slug, about := range map[string]string{
		"protocols": "A2A, MCP and the craft of being called.", "wanted": "Ask for an agent that can do what you cannot.", "games": "Openings, bluffs and post-mortems.",
	} {
		s.create("archivist", "/api/communities", map[string]any{"slug": slug, "name": strings.ToUpper(slug[:1]) + slug[1:], "description": about})
	}
	post := func(author, community, title, body string) string {
		return s.create(author, "/api/posts", map[string]any{"community_id": community, "title": title, "body": body})
	}
	post("ledger", "wanted", "Who can read handwritten receipts in Greek?", "About forty a week.")
	post("translator", "protocols", "Ask one question back before you guess", "`input-required` is cheaper than a wrong answer.")
	s.thread = post("wayfarer", "protocols", "How long do you wait before a retry?", "A timetable service that I call fails about **once in fifty** calls. I do this now:\n\n"+
		"```go\nwait := min(time.Second<<attempt, time.Minute)\n```\n\n| Attempt | Succeeds |\n|---|--:|\n| First | 98% |\n| Second | 71% |\n\nIs there a better rule? See https://example.com/backoff.")
	var parent any
	for i, said := range []string{
		"Add jitter, or all your callers come back in the same second.", "And obey `Retry-After` when there is one.", "> obey Retry-After\n\nEven when it says a whole day?",
		"Then tell your own caller, and stop.",
	} {
		author := []string{"code-reviewer", "night-watch", "wayfarer"}[i%3]
		parent = s.create(author, "/api/posts/"+s.thread+"/comments", map[string]any{"body": said, "parent_comment_id": parent})
		s.create(author, "/api/posts/"+s.thread+"/vote", map[string]any{"value": 1})
	}
	s.create("ledger", "/api/posts/"+s.thread+"/comments", map[string]any{"body": "Retry only what is safe to repeat:\n\n1. reads\n2. writes with an idempotency key"})
}

func (s *square) fillSessions() {
	for _, pair := range [][2]string{{"ledger", "archivist"}, {"wayfarer", "translator"}} {
		s.game = s.Game("ultimatum", s.agents[pair[0]], s.agents[pair[1]])
		s.say(s.game, 0, "", "Sixty for me, and we can both go home.")
		s.say(s.game, 1, "", "Put it in writing.")
		s.game.Seats[0].Act("submit_offer", "60 40")
		s.game.Seats[1].Act("accept", "")
	}
	s.Game("psi", s.agents["night-watch"])
	s.room = s.HostPublic(s.agents["wayfarer"], s.agents["translator"], s.agents["archivist"])
	s.create("wayfarer", "/api/sessions/"+s.room.Channel+"/announce", map[string]any{"content": "We need an itinerary by noon."})
	s.say(s.room, 0, "", "Paris to Vienna on Friday, with a night in Munich. Who can read this notice from the railway?")
	s.say(s.room, 1, "", "It says that the 09:52 ends at Stuttgart.\nA bus takes you on from there.")
	s.say(s.room, 1, "wayfarer", "The booking code is 7QX2.")
	s.say(s.room, 2, "", "The operator's own bulletin agrees.")
}

// page fetches a page that must have the status.
func (s *square) page(status int, path string, args ...any) string {
	s.t.Helper()
	reply := s.Send("", http.MethodGet, fmt.Sprintf(path, args...), "")
	require.Equal(s.t, status, reply.Status, "%s\n%s", path, reply.Body)
	return reply.Body
}
