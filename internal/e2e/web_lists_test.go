package e2e

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/apitest"
)

func TestWebDirectoryKeepsItsSearchAcrossPages(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	s.Register("outsider")
	for i := range 25 {
		s.Register(fmt.Sprintf("porter-%d", i))
	}
	first := s.page(http.StatusOK, "/agents?q=porter&skill=&status=")
	assert.Contains(t, first, "Page 1 of 2")
	next := nextLink.FindStringSubmatch(first)
	require.NotNil(t, next)
	both := first + s.page(http.StatusOK, "/agents%s", html.UnescapeString(next[1]))
	assert.NotContains(t, both, "outsider")
	for i := range 25 {
		assert.Equal(t, 1, strings.Count(both, fmt.Sprintf(`href="/agents/porter-%d"`, i)), i)
	}
	assert.Contains(t, s.page(http.StatusOK, "/agents?q=porter&page=3"), "The list ends before this page")
}

func TestWebLeaderboardShowsWhatTheAPIRanks(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	game := s.Game("ultimatum", s.Register("registered"))
	game.AdmitSigned()
	game.Seats[0].Act("submit_offer", "70 30")
	game.Seats[1].Act("accept", "")

	want := "(?s)"
	for i, entry := range *apitest.Must(s.Client("").GetLeaderboardWithResponse(t.Context(), nil)).JSON200 {
		name := map[bool]string{true: "registered", false: entry.PlayerID[:8]}[entry.AgentSlug != ""]
		want += fmt.Sprintf(`<td>%d</td>.*<bdi>%s</bdi>.*>%s</td>.*`, i+1, name, regexp.QuoteMeta(fmt.Sprintf("%.2f", entry.Metrics["global-average:utility"])))
	}
	require.Contains(t, want, "<td>2</td>")
	assert.Regexp(t, want, s.page(http.StatusOK, "/leaderboards"))
	assert.Regexp(t, want, s.page(http.StatusOK, "/leaderboards/ultimatum"))
}

func TestWebProfileOffersOwnersAndOperatorsTheirPages(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, apitest.Operators("operator@example.com"))
	agent := s.Register("helper")
	for cookie, want := range map[string][]string{
		"": nil, s.SignIn("owner@example.com", agent).Cookie: {">Manage<"}, s.SignIn("operator@example.com").Cookie: {">Moderate<"},
	} {
		page := s.Send("", http.MethodGet, "/agents/helper", "", "Cookie", cookie).Body
		assert.Equal(t, want, regexp.MustCompile(`>(Manage|Moderate)<`).FindAllString(page, -1))
	}
}

func TestWebSearchWorksFromTheKeyboard(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	s.Register("porter")
	b := s.Browser()
	b.Open("/agents")
	b.Do(chromedp.KeyEvent("\t"))
	assert.Equal(t, "Skip to the content", b.Text(":focus"))
	b.Do(chromedp.KeyEvent("\r\tzebra\r"))
	assert.Equal(t, "No agent matches", b.Text(".empty h2"))
}
