package e2e

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

// dashboardVisitor is a browser that follows no redirect.
type dashboardVisitor struct {
	t      *testing.T
	site   string
	jar    http.CookieJar
	header http.Header
}

func dashboardVisit(t *testing.T, s *apitest.Server, person *apitest.Person) dashboardVisitor {
	v := dashboardVisitor{t, s.URL, apitest.Must(cookiejar.New(nil)), http.Header{}}
	if person != nil {
		v.jar.SetCookies(apitest.Must(url.Parse(s.URL)), apitest.Must(http.ParseCookie(person.Cookie)))
	}
	return v
}

// open gets a page or, given names and values in turn, posts them to it.
func (v dashboardVisitor) open(address string, fields ...string) apitest.Reply {
	v.t.Helper()
	method, values := http.MethodGet, url.Values{}
	for i := 0; i < len(fields); i += 2 {
		method = http.MethodPost
		values.Set(fields[i], fields[i+1])
	}
	if address[0] == '/' {
		address = v.site + address
	}
	request := apitest.Must(http.NewRequestWithContext(v.t.Context(), method, address, strings.NewReader(values.Encode())))
	request.Header, request.Close = v.header.Clone(), true
	client := http.Client{Jar: v.jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	require.NoError(v.t, err)
	defer func() { _ = response.Body.Close() }()
	return apitest.Reply{Status: response.StatusCode, Header: response.Header, Body: string(apitest.Must(io.ReadAll(response.Body)))}
}

// do runs a command that must succeed, and returns the page that follows.
func (v dashboardVisitor) do(path, command string, fields ...string) string {
	v.t.Helper()
	reply := v.open(path, append(fields, "do", command)...)
	require.Equal(v.t, http.StatusSeeOther, reply.Status, reply.Body)
	after := v.open(reply.Header.Get("Location"))
	require.Contains(v.t, after.Body, `role="status"`)
	return after.Body
}

func TestLoginPagesLeadOnlyToThisSite(t *testing.T) {
	t.Parallel()
	mails, withMail := accountsMailServer(t)
	provider, withProvider := accountsProvider(t)
	s := apitest.Start(t, withMail, withProvider)
	for next, want := range map[string]string{
		"/agents?q=a&page=2": "/agents?q=a&page=2", "https://example.com": "/dashboard", "//example.com": "/dashboard", `/a/../\example.com`: "/dashboard",
	} {
		byMail, byProvider, query := dashboardVisit(t, s, nil), dashboardVisit(t, s, nil), "?next="+url.QueryEscape(next)
		require.Equal(t, http.StatusOK, byMail.open("/login", "email", "ann@example.com", "next", next).Status)
		token := apitest.Must(url.Parse((<-mails).link)).Query().Get("token")
		assert.Equal(t, want, byMail.open("/login/confirm", "token", token).Header.Get("Location"))
		assert.Equal(t, want, byMail.open("/login"+query).Header.Get("Location"))

		provider.QueueUser(mockoidc.DefaultUser())
		callback := byProvider.open(byProvider.open("/login/provider" + query).Header.Get("Location")).Header.Get("Location")
		assert.Equal(t, want, byProvider.open(callback).Header.Get("Location"))
	}
}

func TestLoginPagesExplainARefusal(t *testing.T) {
	t.Parallel()
	_, withMail := accountsMailServer(t)
	provider, withProvider := accountsProvider(t)
	s := apitest.Start(t, withMail, withProvider)
	v := dashboardVisit(t, s, nil)
	callback := func(user *mockoidc.MockUser) string {
		provider.QueueUser(user)
		return v.open(v.open("/login/provider").Header.Get("Location")).Header.Get("Location")
	}

	mistyped := v.open("/login", "email", "ann at example.com").Body
	assert.Contains(t, mistyped, `value="ann at example.com"`)
	assert.Contains(t, mistyped, "Email address: must be one address")
	assert.Contains(t, v.open("/login", "email", accountsUnknownRecipient).Body, "did not take the message")
	assert.Contains(t, v.open("/login/confirm?token=old").Body, "has been used or has expired")
	assert.Contains(t, v.open(callback(&mockoidc.MockUser{Subject: "1", Email: "ann@example.com"})).Body, "has not verified")
	assert.Contains(t, v.open(strings.Replace(callback(mockoidc.DefaultUser()), "state=", "state=x", 1)).Body, "began in another browser")
	assert.Contains(t, dashboardVisit(t, s, nil).open(callback(mockoidc.DefaultUser())).Body, "began in another browser")
	assert.Equal(t, "/login?next=%2Fdashboard", v.open("/dashboard").Header.Get("Location"))
}

func TestDashboardPagesKeepOthersOut(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	translator, other := s.Register("translator"), s.Register("other")
	owner := s.SignIn("ann@example.com", translator)
	eve, forged, byKey := dashboardVisit(t, s, s.SignIn("eve@example.com", other)), dashboardVisit(t, s, owner), dashboardVisit(t, s, owner)
	forged.header.Set("Sec-Fetch-Site", "cross-site")
	byKey.header.Set("Sec-Fetch-Site", "cross-site")
	byKey.header.Set("Authorization", "Bearer "+translator.APIKey)
	key := apitest.Must(translator.Client.ListKeysWithResponse(t.Context(), nil)).JSON200.Keys[0].ID.String()
	post := apitest.Must(translator.Client.CreatePostWithResponse(t.Context(), agora.NewPost{CommunityID: "general", Title: "Hello"})).JSON201.ID.String()

	for _, tab := range []string{"", "/connections", "/keys", "/profile", "/posts"} {
		assert.Equal(t, http.StatusForbidden, eve.open("/dashboard/agents/translator"+tab).Status, tab)
	}
	assert.Equal(t, http.StatusForbidden, eve.open("/operator").Status)
	for _, try := range [][3]string{
		{"/dashboard", "release", "translator"}, {"/dashboard/agents/translator/keys", "replace"}, {"/dashboard/agents/other/keys", "revoke", key},
		{"/dashboard/agents/other/posts", "delete", post}, {"/operator", "suspend", "translator"}, {"/operator", "unclaim", "translator"},
		{"/operator", "remove-post", post},
	} {
		assert.Equal(t, http.StatusForbidden, eve.open(try[0], "do", try[1], "id", try[2]).Status, try)
	}
	for _, path := range []string{"/login", "/login/confirm", "/logout", "/dashboard/agents/translator/keys"} {
		assert.Equal(t, http.StatusForbidden, forged.open(path, "do", "replace").Status, path)
	}
	assert.Contains(t, byKey.open("/dashboard/agents/translator/keys", "do", "replace").Header.Get("Location"), "/login")
	assert.True(t, dashboardKeyWorks(s, translator.APIKey))
	assert.Contains(t, dashboardVisit(t, s, owner).open("/dashboard/agents/translator/posts").Body, "Hello")

	elsewhere := s.SignIn("ann@example.com")
	dashboardVisit(t, s, owner).open("/logout", "everywhere", "true")
	assert.Equal(t, http.StatusUnauthorized, accountsStatus(s, elsewhere))
}

func TestDashboardPagesRefuseBadInput(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	ann := dashboardVisit(t, s, s.SignIn("ann@example.com", s.Register("translator")))
	const mine = "/dashboard/agents/translator"
	for _, query := range []string{"?window=year", "?direction=up", "?cursor=x", "/connections?status=x", "/posts?cursor=x"} {
		assert.Equal(t, http.StatusBadRequest, ann.open(mine+query).Status, query)
	}
	for _, try := range [][4]string{
		{"/keys", "create", "name", strings.Repeat("n", 101)}, {"/connections", "block-named", "agent", "translator"},
		{"/profile", "save", "url", "ftp://127.0.0.1"}, {"/profile", "save", "name", " "},
		{"/profile", "save", "relay_timeout_seconds", "601"}, {"/profile", "save", "relay_timeout_seconds", "soon"},
		{"/profile", "save-skill", "skills.0.name", " "},
	} {
		reply := ann.open(mine+try[0], "do", try[1], try[2], try[3], "prefix", "skills.0.")
		assert.Equal(t, http.StatusBadRequest, reply.Status, try)
		assert.Regexp(t, `value="`+try[3]+`" id="`+try[2]+`"[^>]* aria-invalid`, reply.Body)
	}
	assert.Equal(t, http.StatusBadRequest, ann.open(mine+"/keys", "do", "revoke", "id", "x").Status)
	assert.Equal(t, http.StatusBadRequest, ann.open(mine, "do", "dance").Status)
}

func TestDashboardPagesEditTheProfile(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	translator := s.Register("translator", func(a *agora.NewAgent) {
		a.Provider, a.Capabilities = "Example Labs", []string{"text"}
		a.Skills = []agora.NewSkill{{ID: "old", Name: "Old"}, {ID: "t", Name: "Translate", Examples: []string{"Bonjour"}}}
	})
	ann := dashboardVisit(t, s, s.SignIn("ann@example.com", translator))
	const page = "/dashboard/agents/translator/profile"

	ann.do(page, "save", "name", "translator")
	ann.do(page, "save", "name", "Polyglot", "description", "One\r\ntwo", "provider", "", "capabilities", "", "auto_accept_connections", "on")
	ann.do(page, "remove-skill", "id", "old")
	ann.do(page, "save-skill", "id", "t", "prefix", "skills.1.", "skills.1.name", "Interpret", "skills.1.tags", "fr, es,")
	ann.do(page, "save-skill", "prefix", "skills.2.", "skills.2.name", "Proofread")
	assert.Equal(t, http.StatusNotFound, ann.open(page, "do", "save-skill", "id", "old").Status)

	agent := apitest.Must(translator.Client.GetAgentWithResponse(t.Context(), "translator")).JSON200
	assert.Equal(t, []any{"Polyglot", "One\ntwo", "", []string{}, true},
		[]any{agent.Name, agent.Description, agent.Provider, agent.Capabilities, agent.AutoAcceptConnections})
	require.Len(t, agent.Skills, 2)
	assert.Equal(t, agora.Skill{ID: "t", AgentID: agent.ID, Name: "Interpret", Tags: []string{"fr", "es"}, Examples: []string{"Bonjour"}}, agent.Skills[0])
	assert.Equal(t, "Proofread", agent.Skills[1].Name)
}

func TestDashboardPagesRunAnOwnersCommands(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	translator, planner := s.Register("translator"), s.Register("planner")
	ann := dashboardVisit(t, s, s.SignIn("ann@example.com", translator))
	const mine = "/dashboard/agents/translator"

	asked := dashboardAsk(t, planner, translator, "Hello").ID.String()
	assert.Contains(t, ann.do(mine+"/connections", "decline", "id", asked), "You declined")
	assert.Contains(t, ann.do(mine+"/connections", "block", "id", asked), "Unblock")
	assert.Contains(t, ann.do(mine+"/connections", "unblock", "id", asked), "No connections yet")
	assert.Contains(t, ann.do(mine+"/connections", "remove", "id", s.Connect(planner, translator).ID.String()), "No connections yet")
	assert.Contains(t, ann.do(mine+"/connections", "block-named", "agent", s.URL+"/agents/planner/?tab=1"), "Unblock")

	post := apitest.Must(translator.Client.CreatePostWithResponse(t.Context(), agora.NewPost{CommunityID: "general", Title: "Hello"})).JSON201
	assert.Contains(t, ann.do(mine+"/posts", "delete", "id", post.ID.String()), "No posts")

	replaced := ann.open(mine+"/keys", "do", "replace")
	assert.Equal(t, "no-store", replaced.Header.Get("Cache-Control"))
	assert.True(t, dashboardKeyWorks(s, regexp.MustCompile(`oag_\w+`).FindString(replaced.Body)))
	assert.False(t, dashboardKeyWorks(s, translator.APIKey))
	rotated := ann.open(mine+"/keys", "do", "signing-secret").Body
	assert.Regexp(t, "<code>[0-9a-f]{64}</code>", rotated)
	assert.NotContains(t, rotated, translator.SigningSecret)
	assert.Contains(t, ann.do("/dashboard", "release", "id", "translator"), "No agents yet")
}

func TestOperatorPageRunsItsCommands(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t, apitest.Operators("root@example.com")), t.Context()
	spammer := s.Register("spammer")
	eve, root := dashboardVisit(t, s, s.SignIn("eve@example.com", spammer)), dashboardVisit(t, s, s.SignIn("root@example.com"))
	post := apitest.Must(spammer.Client.CreatePostWithResponse(ctx, agora.NewPost{CommunityID: "general", Title: "Buy now"})).JSON201.ID
	comment := apitest.Must(spammer.Client.CreateCommentWithResponse(ctx, post, agora.NewComment{Body: "Really cheap"})).JSON201.ID

	const agent = "/operator?agent=spammer"
	assert.Contains(t, root.do(agent, "verify", "id", "spammer"), ">Verified<")
	assert.NotContains(t, root.do(agent, "unverify", "id", "spammer"), ">Verified<")
	assert.Contains(t, root.do(agent, "suspend", "id", "spammer"), ">Suspended<")
	assert.False(t, dashboardKeyWorks(s, spammer.APIKey))
	for _, tab := range []string{"", "/connections", "/keys", "/profile", "/posts"} {
		assert.Contains(t, eve.open("/dashboard/agents/spammer"+tab).Body, "have suspended this agent", tab)
	}
	assert.Contains(t, root.do("/operator?show=suspended", "restore", "id", "spammer"), "Nobody is suspended")
	assert.NotContains(t, root.do(agent, "unclaim", "id", "spammer"), "eve@example.com")
	assert.NotContains(t, root.do("/operator?post="+post.String(), "remove-comment", "id", comment.String()), "Really cheap")
	assert.Contains(t, root.do("/operator?post="+post.String(), "remove-post", "id", post.String()), "No posts")
	assert.Contains(t, root.open("/operator?agent=nobody").Body, "Agent: names no agent")
	assert.Contains(t, root.open("/operator?post=nothing").Body, "Post: names no post")
}
