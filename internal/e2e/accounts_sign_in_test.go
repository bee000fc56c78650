package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
	"github.com/agora/agora/internal/contract"
)

func accountsSpend(s *apitest.Server, link string) apitest.Reply {
	return s.Send("", http.MethodPost, "/api/sign-in", fmt.Sprintf(`{"token":%q}`, apitest.Must(url.Parse(link)).Query().Get("token")))
}

func accountsStatus(s *apitest.Server, person *apitest.Person) int {
	return s.Send("", http.MethodGet, "/api/dashboard/me", "", "Cookie", person.Cookie).Status
}

func TestSignInByMail(t *testing.T) {
	t.Parallel()
	inbox, withMail := accountsMailServer(t)
	s, ctx := apitest.Start(t, withMail, func(c *app.Config) { c.PublicURL = "https://agora.example.com" }), t.Context()

	sent := apitest.Must(s.Client("").MailSignInLinkWithResponse(ctx, agora.SignInLinkRequest{Email: " Ann@Example.com\r\n", Next: "//example.com"}))
	require.Equal(t, http.StatusNoContent, sent.StatusCode(), "%s", sent.Body)
	mail := <-inbox
	assert.Equal(t, "ann@example.com", mail.to)
	assert.Equal(t, `"Agora" <agora@example.com>`, mail.header.Get("From"))
	token, ok := strings.CutPrefix(mail.link, "https://agora.example.com/login/confirm?token=")
	require.True(t, ok, mail.link)

	var stored string
	const rows = `SELECT concat((SELECT string_agg(l::text || encode(token_hash, 'escape'), '') FROM sign_in_links l),
		(SELECT string_agg(s::text || encode(token_hash, 'escape'), '') FROM sign_ins s))`
	require.NoError(t, s.DB().QueryRow(ctx, rows).Scan(&stored))
	assert.NotContains(t, stored+s.Log(), token)

	in := accountsSpend(s, mail.link)
	assert.JSONEq(t, `{"email":"ann@example.com","next":"/dashboard"}`, in.Body)
	cookie := apitest.Must(http.ParseSetCookie(in.Header.Get("Set-Cookie")))
	assert.True(t, cookie.HttpOnly && cookie.Secure && cookie.SameSite == http.SameSiteLaxMode, cookie)
	require.NoError(t, s.DB().QueryRow(ctx, rows).Scan(&stored))
	assert.NotContains(t, stored+s.Log(), cookie.Value)
	assert.Equal(t, "invalid_link", accountsSpend(s, mail.link).Problem.Code)

	assert.Equal(t, "email", s.Send("", http.MethodPost, "/api/sign-in/email", `{"email":"ann@example.com\r\nBcc: bob@example.com"}`).Problem.Fields[0].Field)
	assert.Equal(t, "mail_failed", s.Send("", http.MethodPost, "/api/sign-in/email", `{"email":"`+accountsUnknownRecipient+`"}`).Problem.Code)
	assert.Contains(t, s.Log(), "No such user")
	assert.Empty(t, inbox)
}

func TestSignInMailIsThrottledByAddress(t *testing.T) {
	t.Parallel()
	inbox, withMail := accountsMailServer(t)
	s := apitest.Start(t, withMail, func(c *app.Config) { c.AbuseLimits = "on" })
	ask := func(email string) int {
		return s.Send("", http.MethodPost, "/api/sign-in/email", `{"email":"`+email+`"}`).Status
	}
	for range 5 {
		require.Equal(t, http.StatusNoContent, ask("ann@example.com"))
	}
	assert.Equal(t, http.StatusTooManyRequests, ask("ANN@example.com"))
	assert.Equal(t, http.StatusNoContent, ask("bob@example.com"))
	assert.Equal(t, http.StatusOK, accountsSpend(s, (<-inbox).link).Status)
}

func TestSignInLinkFromTheCommandLine(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	assert.Contains(t, s.Send("", http.MethodPost, "/api/sign-in/email", `{"email":"ann@example.com"}`).Problem.Hint, "agora admin sign-in-link")
	admin := func(args ...string) string {
		out, err := exec.CommandContext(t.Context(), apitest.Program(t), append([]string{"admin", "--database-url", s.Config.DatabaseURL}, args...)...).Output()
		require.NoError(t, err)
		return strings.TrimSpace(string(out))
	}

	link := admin("sign-in-link", "Ann@example.com")
	assert.True(t, strings.HasPrefix(link, s.URL+"/login/confirm?"), link)
	assert.Contains(t, accountsSpend(s, link).Body, `"ann@example.com"`)

	agent := s.Register("translator")
	s.SignIn("eve@example.com", agent)
	assert.Equal(t, "translator now has no owner", admin("unclaim", "translator"))
	s.SignIn("ann@example.com", agent)
}

func TestSignInLinkIsSpentOnceAcrossReplicas(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	servers, link := []*apitest.Server{s, s.Replica()}, "?token="+s.LinkToken("ann@example.com")
	var admitted atomic.Int32
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			if accountsSpend(servers[i%2], link).Status == http.StatusOK {
				admitted.Add(1)
			}
		})
	}
	group.Wait()
	assert.EqualValues(t, 1, admitted.Load())
}

func TestSignInsAndLinksExpire(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	ann, link, conn := s.SignIn("ann@example.com"), "?token="+s.LinkToken("ann@example.com"), s.DB()
	apitest.Must(conn.Exec(ctx, `UPDATE sign_ins SET expires_at = expires_at - interval '720 hours';
		UPDATE sign_in_links SET expires_at = expires_at - interval '15 minutes'`))
	assert.Equal(t, http.StatusUnauthorized, accountsStatus(s, ann))
	assert.Equal(t, "invalid_link", accountsSpend(s, link).Problem.Code)

	bob := s.SignIn("bob@example.com")
	s.Admin(func(a *app.Admin) error { return a.Store.SignInPrune(ctx) })
	var left int
	require.NoError(t, conn.QueryRow(ctx, `SELECT (SELECT count(*) FROM sign_ins) + (SELECT count(*) FROM sign_in_links)`).Scan(&left))
	assert.Equal(t, 1, left)
	assert.Equal(t, http.StatusOK, accountsStatus(s, bob))
}

func TestSignOut(t *testing.T) {
	t.Parallel()
	s, ctx := apitest.Start(t), t.Context()
	replica := s.Replica()
	phone, desk, laptop, bob := s.SignIn("ann@example.com"), s.SignIn("ANN@example.com "), s.SignIn("ann@example.com"), s.SignIn("bob@example.com")
	assert.Equal(t, apitest.Must(phone.Client.GetDashboardWithResponse(ctx)).JSON200.Account, apitest.Must(desk.Client.GetDashboardWithResponse(ctx)).JSON200.Account)
	require.Equal(t, http.StatusOK, accountsStatus(replica, phone))

	out := apitest.Must(phone.Client.SignOutWithResponse(ctx, nil))
	assert.Negative(t, out.HTTPResponse.Cookies()[0].MaxAge)
	assert.Equal(t, http.StatusUnauthorized, accountsStatus(replica, phone))
	assert.Equal(t, http.StatusOK, accountsStatus(replica, desk))

	apitest.Must(desk.Client.SignOutWithResponse(ctx, &agora.SignOutParams{Everywhere: new(true)}))
	assert.Equal(t, http.StatusUnauthorized, accountsStatus(replica, laptop))
	assert.Equal(t, http.StatusOK, accountsStatus(replica, bob))
}

func TestSignInAndKeyEachOpenOnlyTheirOwnOperations(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, apitest.Operators("ann@example.com"))
	agent := s.Register("translator")
	ann := s.SignIn("ann@example.com", agent)
	shared := map[string]bool{"GET /api/keys": true, "POST /api/keys": true, "DELETE /api/keys/{id}": true, "DELETE /api/posts/{id}": true}

	for pattern, op := range contract.Load().Operations {
		method, path, _ := strings.Cut(strings.ReplaceAll(pattern, "{id}", agent.ID.String()), " ")
		var signIn, key, open bool
		for _, alternative := range *op.Security {
			signIn, key, open = signIn || alternative["signIn"] != nil, key || alternative["agentKey"] != nil, open || len(alternative) == 0
		}
		isDashboard := strings.HasPrefix(path, "/api/dashboard/")
		assert.Equal(t, isDashboard || shared[pattern], signIn, pattern)
		switch {
		case isDashboard:
			assert.Equal(t, http.StatusUnauthorized, s.Send(agent.APIKey, method, path, "{}").Status, pattern)
			assert.Equal(t, http.StatusUnauthorized, s.Send("", method, path, "{}", "Cookie", "agora_sign_in="+agent.APIKey).Status, pattern)
		case key && !open && !signIn:
			assert.Equal(t, "missing_credential", s.Send("", method, path, "{}", "Cookie", ann.Cookie).Problem.Code, pattern)
		}
	}
	assert.Contains(t, s.Send("", http.MethodGet, "/api/agents/translator", "", "Cookie", ann.Cookie).Body, `"url":null`)
}

func TestSignInIsRefusedFromOtherSites(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	ann := s.SignIn("ann@example.com")
	assert.Equal(t, "cross_origin", s.Send("", http.MethodPost, "/api/dashboard/sign-out", "", "Cookie", ann.Cookie, "Sec-Fetch-Site", "cross-site").Problem.Code)
	assert.Equal(t, http.StatusUnauthorized, s.Send("anything", http.MethodPost, "/api/dashboard/sign-out", "", "Cookie", ann.Cookie, "Sec-Fetch-Site", "cross-site").Status)
	assert.Equal(t, http.StatusOK, accountsStatus(s, ann))
}
