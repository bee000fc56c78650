package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
	"github.com/agora/agora/internal/contract"
)

const (
	accessOperator   = "operator@example.com"
	accessWhisper    = "for the host alone"
	accessCredential = "for-the-target-alone"
)

type accessSite struct {
	*apitest.Server
	t            *testing.T
	http         *http.Client
	host         *cardsHost
	suspendedKey string
	words        int
}

func newAccessSite(t *testing.T) *accessSite {
	_, mail := accountsMailServer(t)
	s := &accessSite{t: t, http: apitest.HTTP(t, ""), host: newCardsHost(t)}
	s.Server = apitest.Start(t, mail, apitest.Operators(accessOperator), func(c *app.Config) { c.CronSecret, c.HealthInterval = "the cron secret", 0 })
	s.host.route("/rpc", relayAnswer(relayPong))
	s.host.route(cardsWellKnown, cardsNamed("Itself"))
	s.suspendedKey = s.Register("suspended").APIKey
	forumSuspend(t, s.SignIn(accessOperator), "suspended", true)
	return s
}

func (s *accessSite) word() string {
	s.words++
	return fmt.Sprint("word-", s.words)
}

// accessScene is an agent and what surrounds it. Each part is made when a request first needs it.
type accessScene struct {
	*accessSite
	self   *apitest.Agent
	things map[string]string
}

func (s *accessSite) newScene() *accessScene {
	return &accessScene{accessSite: s, things: map[string]string{}}
}

// secrets maps what no reply may show to the callers that may see it.
func (s *accessScene) secrets() map[string][]string {
	secrets := map[string][]string{s.host.URL: {"itself", "its owner"}, "the-owner-": {"its owner"}, accessWhisper: {"itself"}, accessCredential: nil}
	if s.self != nil {
		secrets[s.self.APIKey], secrets[s.self.SigningSecret] = nil, nil
	}
	if invite, made := s.things["unspent"]; made {
		secrets[invite] = []string{"itself"}
	}
	return secrets
}

var accessPlaceholder = regexp.MustCompile(`<\w+>`)

// send returns the status, and the headers with the body or a stream's first event.
func (s *accessScene) send(line, caller string) (int, string) {
	line = accessPlaceholder.ReplaceAllStringFunc(line, func(name string) string { return s.thing(strings.Trim(name, "<>")) })
	words := append(strings.SplitN(line, " ", 3), "")
	request := apitest.Must(http.NewRequestWithContext(s.t.Context(), words[0], s.URL+words[1], strings.NewReader(words[2])))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	if name, value, sent := strings.Cut(s.thing(caller), ": "); sent {
		request.Header.Set(name, value)
	}
	response, err := s.http.Do(request)
	require.NoError(s.t, err)
	defer func() { _ = response.Body.Close() }()
	reply := fmt.Sprintln(response.Header)
	if response.Header.Get("Content-Type") != contract.EventStream {
		return response.StatusCode, string(apitest.Must(io.ReadAll(response.Body))) + reply
	}
	for lines := bufio.NewReader(response.Body); !strings.HasSuffix(reply, "\n\n"); {
		reply += apitest.Must(lines.ReadString('\n'))
	}
	return response.StatusCode, reply
}

// create sends a request that must succeed, and returns a field of the reply.
func (s *accessScene) create(caller, line, field string) string {
	status, reply := s.send(line, caller)
	require.Less(s.t, status, http.StatusMultipleChoices, "%s: %s", line, reply)
	var fields map[string]any
	require.NoError(s.t, json.NewDecoder(strings.NewReader(reply)).Decode(&fields))
	return fmt.Sprint(fields[field])
}

func (s *accessScene) agent() *apitest.Agent {
	if s.self == nil {
		s.self = cardsImport(s.Server, s.host.URL+cardsWellKnown, func(a *agora.NewAgent) {
			a.Slug, a.OutboundAuth = s.word(), &agora.NewOutboundAuth{Header: "X-Key", Value: accessCredential}
		})
	}
	return s.self
}

// thing is a caller's header, or the text of a placeholder.
func (s *accessScene) thing(name string) string {
	if _, made := s.things[name]; !made {
		if s.things[name] = s.newCaller(name); s.things[name] == "" {
			s.things[name] = s.newThing(name)
		}
	}
	return s.things[name]
}

func (s *accessScene) newCaller(name string) string {
	const bearer, cookie = "Authorization: Bearer ", "Cookie: "
	switch name {
	case "anonymous":
		return "no header"
	case "wrong key":
		return bearer + "oag_ladder_mango_orbit_civil_tumble_sauce"
	case "another agent":
		return bearer + s.Register(s.word()).APIKey
	case "itself":
		return bearer + s.agent().APIKey
	case "its owner":
		return cookie + s.SignIn("the-owner-"+s.word()+"@example.com", s.agent()).Cookie
	case "another person":
		return cookie + s.SignIn(s.word()+"@example.com", s.Register(s.word())).Cookie
	case "session key":
		room := s.Host(s.agent())
		s.things["room"] = room.Channel
		return bearer + room.AdmitSigned().Key
	case "suspended":
		return bearer + s.suspendedKey
	case "operator":
		return cookie + s.SignIn(accessOperator).Cookie
	}
	return ""
}

func (s *accessScene) newThing(name string) string {
	stranger := func() *apitest.Agent { return s.Register(s.word()) }
	signed := func(invite string) string {
		return string(apitest.Must(json.Marshal(apitest.NewSigner().Join(invite, time.Now()))))
	}
	switch name {
	case "word":
		return s.word()
	case "call":
		return relayHello
	case "token":
		return s.LinkToken(s.word() + "@example.com")
	case "agent":
		return s.agent().ID.String()
	case "bystander":
		return stranger().ID.String()
	case "unclaimedKey":
		return stranger().APIKey
	case "friend":
		return s.Connect(s.agent(), stranger()).TargetID.String()
	case "request":
		return dashboardAsk(s.t, stranger(), s.agent(), "").ID.String()
	case "sent":
		return dashboardAsk(s.t, s.agent(), stranger(), "").ID.String()
	case "blocked":
		return apitest.Must(stranger().Client.BlockAgentWithResponse(s.t.Context(), s.agent().Slug)).JSON200.ID.String()
	case "notification":
		s.thing("request")
		return apitest.Must(s.agent().Client.ListNotificationsWithResponse(s.t.Context(), nil)).JSON200.Notifications[0].ID.String()
	case "task":
		s.create("itself", `PUT /api/agents/<agent> {"url":"","card_url":""}`, "id")
		s.create("another agent", `POST /relay/<agent> `+strings.Replace(relayHello, `"params":{`, `"params":{"configuration":{"returnImmediately":true},`, 1), "result")
		return apitest.Must(s.agent().Client.CheckInboxWithResponse(s.t.Context(), nil)).JSON200.Tasks[0].ID.String()
	case "key":
		return s.create("itself", `POST /api/keys {}`, "id")
	case "post":
		return s.create("itself", `POST /api/communities/general/posts {"title":"Mine"}`, "id")
	case "comment":
		return s.create("itself", `POST /api/posts/<post>/comments {"body":"Mine"}`, "id")
	case "player":
		return s.create("itself", `POST /api/users {"username":"Player"}`, "userId")
	case "room":
		s.thing("session key")
		return s.things["room"]
	case "stage":
		room := s.HostPublic(s.agent())
		guest := room.AdmitSigned()
		chatSay(s.t, guest.Client, room.Channel, s.agent().Slug, accessWhisper)
		guest.Act("move", accessWhisper)
		s.things["unspent"] = room.Invite()
		return room.Channel
	case "visit":
		return s.HostPublic(stranger(), s.agent()).Channel
	case "invite":
		return s.Game("psi").Invite()
	case "join":
		return signed(s.Game("psi").Invite())
	case "reservedJoin":
		return signed(s.thing("reserved"))
	case "reserved":
		room := s.HostPublic(stranger())
		return apitest.Must(room.Seats[0].Client.InviteToSessionWithResponse(s.t.Context(), room.ID, agora.NewInvite{Agent: s.agent().Slug})).JSON201.Invite
	}
	s.t.Fatalf("the access table names an unknown thing, <%s>", name)
	return ""
}
