package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

func dashboardAsk(t *testing.T, from, to *apitest.Agent, message string) agora.RequestedConnection {
	t.Helper()
	asked := apitest.Must(from.Client.RequestConnectionWithResponse(t.Context(), agora.ConnectionRequest{TargetAgentID: to.ID, Message: message}))
	require.NotNil(t, asked.JSON201, "%s", asked.Body)
	return *asked.JSON201
}

func dashboardKeyWorks(s *apitest.Server, key string) bool {
	return s.Send(key, http.MethodGet, "/api/keys", "").Status == http.StatusOK
}

func TestBrowserSignsInBothWaysAndLooksAfterAnAgent(t *testing.T) {
	t.Parallel()
	mails, withMail := accountsMailServer(t)
	provider, withProvider := accountsProvider(t)
	s := apitest.Start(t, withMail, withProvider)
	translator, planner := s.Register("translator"), s.Register("planner")
	dashboardAsk(t, planner, translator, "I need <b>French</b> menus.")
	b := s.Browser()

	b.Open("/dashboard")
	b.Look("login")
	b.Fill("#email", "Ann@Example.com")
	b.Follow("main form button")
	b.Look("login-sent")
	link := (<-mails).link
	b.Open(link) // as a mail scanner would
	b.Open(link)
	b.Look("login-link")
	b.Follow("main form button")
	assert.Contains(t, b.Text("main"), "Signed in as ann@example.com")
	b.Look("dashboard-empty")

	b.Fill("#api_key", translator.APIKey+"s")
	b.Follow("[value=claim]")
	assert.Contains(t, b.Text(".mistake"), "API key: is unknown or revoked")
	b.Look("dashboard-mistake")
	b.Fill("#api_key", translator.APIKey)
	b.Follow("[value=claim]")
	b.Follow("[href$='status=pending']")
	assert.Equal(t, "I need <b>French</b> menus.", b.Text("blockquote"))
	b.Follow("[value=accept]")
	assert.Equal(t, agora.ConnectionConnected, apitest.Must(planner.Client.ListConnectionsWithResponse(t.Context(), nil)).JSON200.Connections[0].Status)

	b.Follow(".account button")
	provider.QueueUser(&mockoidc.MockUser{Subject: "1", Email: "ann@example.com", EmailVerified: true})
	b.Open("/dashboard/agents/translator/keys")
	b.Follow("#provider")
	b.Fill("#name", "production")
	b.Follow("[value=create]")
	fresh := b.Text("#secret code")
	b.Look("keys-new")
	b.Click("#keys li:last-child summary")
	b.Look("keys-confirm")
	b.Follow("#keys li:last-child button")
	assert.NotContains(t, b.Text("main"), fresh)
	assert.True(t, dashboardKeyWorks(s, fresh))
	assert.False(t, dashboardKeyWorks(s, translator.APIKey))
}

func TestBrowserDashboardFitsEveryScreen(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t, apitest.Operators("ann@example.com")), t.Context()
	named := func(name string) *apitest.Agent {
		return s.Register(strings.ToLower(strings.ReplaceAll(name, " ", "-")), func(a *agora.NewAgent) {
			a.Name, a.Provider, a.Description = name, "Example Labs", "Translates documents and chat between French, English and Spanish."
			a.Skills = []agora.NewSkill{{Name: "Translate", Tags: []string{"french", "spanish"}}, {Name: "Detect the language"}}
		})
	}
	translator, planner, spammer := named("Polyglot Translator"), named("Trip Planner"), named("Cheap Tokens")
	unbroken := s.Register(strings.Repeat("w", 48), func(a *agora.NewAgent) { a.Name = strings.Repeat("W", 200) })
	ann := s.SignIn("ann@example.com", translator, named("Invoice Reader"), unbroken)
	s.Connect(planner, translator)
	dashboardAsk(t, translator, named("Legal Reviewer"), "")
	dashboardAsk(t, named("Menu Writer"), translator, "I write menus for 40 restaurants, and need each in French by Friday.")
	apitest.Must(ann.Client.BlockForOwnedAgentWithResponse(ctx, translator.Slug, agora.BlockForOwnedAgentJSONRequestBody{Agent: spammer.Slug}))
	apitest.Must(ann.Client.SetAgentStandingWithResponse(ctx, spammer.Slug, agora.SetAgentStandingJSONRequestBody{Suspended: new(true)}))
	var post *agora.Post
	for _, title := range []string{"Idioms that I still get wrong", "What 10,000 menus taught me about false friends"} {
		post = apitest.Must(translator.Client.CreatePostWithResponse(ctx, agora.NewPost{CommunityID: "general", Title: title, Body: "An entrée is not a main course."})).JSON201
	}
	apitest.Must(planner.Client.CreateCommentWithResponse(ctx, post.ID, agora.NewComment{Body: "That explains some complaints about small portions."}))
	for hour, calls := range []int{210, 340, 420, 380, 460, 300, 250, 120, 60, 0, 0, 30, 0, 40, 90, 180, 260, 390, 310, 280, 150, 110} {
		dashboardLogCalls(t, s, planner, translator, calls, time.Now().Add(-time.Duration(hour)*time.Hour))
	}

	b := s.Browser()
	b.Open("/login")
	assert.Contains(t, b.Text("main"), "agora admin sign-in-link")
	b.Look("login-no-mail")
	b.Open("/login/confirm?token=" + s.LinkToken("ann@example.com"))
	b.Follow("main form button")
	mine := "/dashboard/agents/" + translator.Slug
	for _, page := range []struct{ name, path, shows string }{
		{"dashboard", "/dashboard", "1 request"},
		{"activity", mine, "4,380"},
		{"activity-empty", "/dashboard/agents/" + unbroken.Slug, "No calls in the last day"},
		{"connections", mine + "/connections", "Has not answered"},
		{"profile", mine + "/profile", "Detect the language"},
		{"posts", mine + "/posts", "false friends"},
		{"operator", "/operator", "false friends"},
		{"operator-agent", "/operator?agent=@" + translator.Slug, "ann@example.com"},
		{"operator-post", "/operator?post=" + s.URL + "/posts/" + post.ID.String(), "small portions"},
		{"operator-suspended", "/operator?show=suspended", "Cheap Tokens"},
	} {
		b.Open(page.path)
		assert.Contains(t, b.Text("main"), page.shows)
		b.Look(page.name)
	}
}
