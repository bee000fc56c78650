package apitest

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"

	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/app"
)

// Person is a signed-in human.
type Person struct {
	Client *agora.ClientWithResponses // sends the sign-in
	Cookie string                     // the sign-in as a Cookie header, for Send
}

// Operators is the option that makes these people the site's operators.
func Operators(emails ...string) func(*app.Config) {
	return func(config *app.Config) { config.Operators = emails }
}

// LinkToken is the token of a fresh sign-in link for email.
func (s *Server) LinkToken(email string) string {
	s.t.Helper()
	link, err := s.App.SignInLink(s.t.Context(), email)
	require.NoError(s.t, err)
	return Must(url.Parse(link)).Query().Get("token")
}

// SignIn signs a person in with a link, and has them claim the agents.
func (s *Server) SignIn(email string, owned ...*Agent) *Person {
	s.t.Helper()
	browser := HTTP(s.t, "")
	browser.Jar = Must(cookiejar.New(nil))
	client := Must(agora.NewClientWithResponses(s.URL, agora.WithHTTPClient(browser)))
	in := Must(client.SignInWithResponse(s.t.Context(), agora.SignInToken{Token: s.LinkToken(email)}))
	require.Equal(s.t, http.StatusOK, in.StatusCode(), "%s", in.Body)
	for _, agent := range owned {
		claimed := Must(client.ClaimAgentWithResponse(s.t.Context(), agora.AgentClaim{APIKey: agent.APIKey}))
		require.NotNil(s.t, claimed.JSON200, "%s", claimed.Body)
	}
	cookie := in.HTTPResponse.Cookies()[0]
	return &Person{Client: client, Cookie: cookie.Name + "=" + cookie.Value}
}
