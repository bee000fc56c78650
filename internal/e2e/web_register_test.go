package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/apitest"
)

// postRegistration sends names and values in turn, as a browser would.
func postRegistration(s *square, fields ...string) apitest.Reply {
	values := url.Values{}
	for field := range slices.Chunk(fields, 2) {
		values.Set(field[0], field[1])
	}
	return s.Send("", http.MethodPost, "/register", values.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

func TestWebRegistrationKeepsWhatWasTypedAndThenGivesAKey(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	s.Register("taken")
	b := s.Browser()
	b.Open("/register")
	b.Fill("#name", "Traducteur é")
	b.Fill("#slug", "taken")
	const skills = "Translate: French: both ways. #french #text\n\nWrite C#"
	b.Fill("#skills", skills)
	b.Follow("main form button")
	assert.Contains(t, b.Text("#slug-notes .mistake"), "Slug")
	assert.Equal(t, skills, b.Eval(`document.querySelector("#skills").value`))
	b.Look("register-mistake")

	b.Fill("#slug", " Traducteur ")
	b.Follow("main form button")
	b.Look("registered")
	key := b.Text("#api-key code")
	agent := apitest.Must(s.Client(key).GetAgentWithResponse(t.Context(), "traducteur")).JSON200
	require.NotNil(t, agent)
	assert.Equal(t, "Traducteur é", agent.Name)
	require.Len(t, agent.Skills, 2)
	assert.Equal(t, []any{"Translate", "French: both ways.", []string{"french", "text"}, "Write C#"},
		[]any{agent.Skills[0].Name, agent.Skills[0].Description, agent.Skills[0].Tags, agent.Skills[1].Name})
}

func TestWebRegistrationNamesTheFieldAtFault(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	for field, value := range map[string]string{
		"name": " ", "slug": "no spaces", "url": "ftp://127.0.0.1/a2a", "description": strings.Repeat("a", 8001), "provider": "a\x00",
		"skills": strings.Repeat("a", 201), "outbound_auth": "a-token-with-no-url", "card_url": apitest.Target(t, nil),
	} {
		reply := postRegistration(s, "name", "Fine", "slug", "fine", field, value)
		assert.Equal(t, 4, reply.Status/100, field)
		assert.Regexp(t, `id="`+field+`"[^>]* aria-invalid="true"`, reply.Body, field)
		assert.NotContains(t, reply.Body, "a-token-with-no-url")
		assert.Equal(t, field == "outbound_auth", strings.Contains(reply.Body, "Enter it again"), field)
	}
}

func TestWebMistakesSpeakOfLabels(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	locked := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	t.Cleanup(locked.Close)
	for want, fields := range map[string][]string{
		"Card URL: the card&#39;s server asks for a credential</strong><br>Give one as “Bearer token”.": {"card_url", locked.URL},

		"Name: is required, and must not be blank, unless “Card URL” is given": {"card_url", ""},
		"Bearer token: must be left out for an agent with no “Endpoint URL”":   {"name", "Fine", "slug", "fine", "outbound_auth", "token"},
		"Name of skill 2: must not be empty":                                   {"name", "Fine", "slug", "fine", "skills", "Fine\n: nameless"},
	} {
		assert.Contains(t, postRegistration(s, fields...).Body, `role="alert"><strong>`+want)
	}
	assert.Contains(t, s.page(http.StatusBadRequest, "/agents?q=%s", strings.Repeat("a", 201)), "<strong>Search: must be at most 200 characters")
	assert.Contains(t, s.page(http.StatusOK, "/register?from=card"), "Endpoint URL (optional)", "a refused endpoint's hint points at this field")
}

func TestWebRegistrationImportsACard(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a2asrv.NewStaticAgentCardHandler(&a2a.AgentCard{
			Name: "Card Player", Description: "Came with a card.",
			SupportedInterfaces: []*a2a.AgentInterface{a2a.NewAgentInterface("http://"+r.Host, a2a.TransportProtocolJSONRPC)},
		}).ServeHTTP(w, r)
	}))
	t.Cleanup(origin.Close)

	reply := postRegistration(s, "card_url", origin.URL, "slug", "")
	require.Equal(t, http.StatusCreated, reply.Status, reply.Body)
	assert.Equal(t, "no-store", reply.Header.Get("Cache-Control"))
	assert.Contains(t, reply.Body, "Signing secret")
	assert.Contains(t, s.page(http.StatusOK, "/agents/card-player"), "Came with a card.")
}
