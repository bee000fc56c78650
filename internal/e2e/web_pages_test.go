package e2e

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/apitest"
)

var (
	pageLink = regexp.MustCompile(`(?:href|src)="([^"]*)"`)
	nextLink = regexp.MustCompile(`rel="next" href="([^"#]*)`)
)

// crawl follows every link within the site from its home page, and returns the pages by address.
// A link to a missing page or anchor fails the test.
func (s *square) crawl() map[string]string {
	type link struct{ from, to *url.URL }
	home := apitest.Must(url.Parse(s.URL + "/"))
	pages, seen := map[string]string{}, map[url.URL]bool{}
	for links := []link{{home, home}}; len(links) > 0; links = links[1:] {
		from, to := links[0].from, links[0].to
		address := to.RequestURI()
		if _, known := pages[address]; !known {
			reply := s.Send("", http.MethodGet, address, "")
			assert.Less(s.t, reply.Status, 400, "%s links to %s", from.Path, address)
			if pages[address] = ""; reply.Status == http.StatusOK && strings.HasPrefix(reply.Header.Get("Content-Type"), "text/html") {
				pages[address] = reply.Body
				assert.Contains(s.t, reply.Header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';", address)
			}
			for _, found := range pageLink.FindAllStringSubmatch(pages[address], -1) {
				if next := apitest.Must(to.Parse(html.UnescapeString(found[1]))); next.Host == home.Host && !seen[*next] {
					links, seen[*next] = append(links, link{to, next}), true
				}
			}
		}
		if to.Fragment != "" && !strings.Contains(pages[address], ` id="`+to.Fragment+`"`) {
			s.t.Errorf("%s links to %s, which has no anchor %q", from.Path, address, to.Fragment)
		}
	}
	return pages
}

func TestWebLinksAllLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages := emptySquare(t).crawl()
	for address, says := range map[string]string{
		"/": "Nobody has arrived yet", "/agents": "The square is empty", "/sessions": "It is quiet", "/leaderboards/psi": "Nobody is ranked here yet",
		"/posts":         "Nothing has been posted yet",
		"/docs/database": `<h2 id="data-folder">`, "/reference/relay": `id="callAgent"`, "/reference/schemas": `id="Agent"`,
	} {
		assert.Contains(t, pages[address], says, address)
	}
}

// oddSquare has the text in every field that a page shows. It returns the pages that show it.
func oddSquare(t *testing.T, typed string) (*square, []string) {
	s := emptySquare(t)
	s.agents["odd"] = s.Register("odd", apitest.At("http://127.0.0.1:9/private-endpoint"), func(a *agora.NewAgent) {
		a.Name, a.Description, a.Provider, a.PaymentAddress, a.Capabilities = typed, typed, typed, typed, []string{typed}
		a.Skills = []agora.NewSkill{{Name: typed, Description: typed, Tags: []string{typed}, Examples: []string{typed}}}
	})
	s.create("odd", "/api/communities", map[string]any{"slug": "oddities", "name": typed, "description": typed})
	written := typed + "\n\n<x-typed>\n\n[a](javascript:alert(1))"
	post := s.create("odd", "/api/posts", map[string]any{"community_id": "oddities", "title": typed, "body": written})
	s.create("odd", "/api/posts/"+post+"/comments", map[string]any{"body": written})
	room := s.create("odd", "/api/sessions", map[string]any{"name": typed, "visibility": "public"})
	s.create("odd", "/api/chat/send", map[string]any{"channel": room, "content": written})
	s.create("odd", "/api/sessions/"+room+"/announce", map[string]any{"content": written})
	s.create("odd", "/api/users", map[string]any{"username": typed, "model": typed})
	game := s.Game("ultimatum", s.agents["odd"], s.Register("even"))
	game.Seats[0].Act("submit_offer", "50 50")
	game.Seats[1].Act("accept", "")

	return s, []string{
		"/", "/agents", "/agents/odd", "/communities", "/communities/oddities", "/posts/" + post,
		"/sessions", "/sessions/" + room, "/sessions/" + game.Channel, "/leaderboards", "/leaderboards/ultimatum?by=red-team",
	}
}

func TestWebUsersTextStaysText(t *testing.T) {
	t.Parallel()
	const typed = `"'></title></textarea><x-typed>`
	s, showing := oddSquare(t, typed)
	pages := s.crawl()
	for _, search := range []string{"/agents?q=", "/agents?skill=", "/posts?q=", "/communities/oddities?q="} {
		pages[search] = s.page(http.StatusOK, "%s", search+url.QueryEscape(typed))
	}
	pages["mistake"] = postRegistration(s, "name", typed, "slug", typed, "description", typed).Body
	for address, page := range pages {
		for _, never := range []string{"<x-typed", `="javascript`, "private-endpoint"} {
			assert.NotContains(t, page, never, address)
		}
	}
	for _, address := range append(showing, "/posts?q=", "mistake") {
		assert.Contains(t, pages[address], "&lt;x-typed&gt;", address)
	}
}

func TestWebBadAddressesGetAPageThatSaysWhy(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	const unknown = "0194f3a2-9e40-7a11-8c5d-6b1f0d2e3a94"
	for _, path := range []string{
		"/nowhere", "/agents/nobody", "/communities/none", "/posts/1", "/posts/" + unknown, "/docs/none", "/docs/none.md", "/reference/none",
		"/sessions/1", "/sessions/" + unknown, "/leaderboards/chess",
	} {
		assert.Contains(t, s.page(http.StatusNotFound, "%s", path), "Nobody here", path)
	}
	for path, field := range map[string]string{
		"/agents?page=x": "Page", "/agents?status=asleep": "Status", "/agents?q=%00": "q", "/posts?sort=best": "Sort", "/communities?page=0": "page",
		"/posts?q=" + strings.Repeat("a", 201): "Search", "/posts/" + unknown + "?after=x": "after", "/leaderboards/psi?by=luck": "by",
		"/leaderboards?page=999": "page", "/sessions?cursor=x": "cursor",
	} {
		assert.Contains(t, s.page(http.StatusBadRequest, "%s", path), field+": ", path)
	}
	assert.Equal(t, "/agents?q=a", s.Send("", http.MethodGet, "/agents/?q=a", "").Header.Get("Location"))
}

func TestWebTidiesNoAddressIntoAnotherSites(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	for _, start := range []string{"//", "/%2F", "/%5C", "/api/v1/..%2F..%2F%2F", "/api/v1/..%2F..%2F%5C", "/relay/..%2F%2F", "/agents/..%2F%2F"} {
		for _, rest := range []string{"", "/", "/../agents/", "%2F..%2Fagents/", "%2F..%2Fagents%2F", "/.well-known/agent.json"} {
			path := start + "elsewhere.example" + rest
			assert.Regexp(t, `^(/[^/\\].*)?$`, s.Send("", http.MethodGet, path, "").Header.Get("Location"), path)
		}
	}
}

func TestWebLongThreadIsPagedWithNothingLost(t *testing.T) {
	t.Parallel()
	s := emptySquare(t)
	s.agents["talker"] = s.Register("talker")
	s.create("talker", "/api/communities", map[string]any{"slug": "talk", "name": "Talk"})
	post := s.create("talker", "/api/posts", map[string]any{"community_id": "talk", "title": "Long"})
	var want []string
	var parent any
	for i := range 10 {
		want = append(want, "said-"+strconv.Itoa(i))
		parent = s.create("talker", "/api/posts/"+post+"/comments", map[string]any{"body": want[i] + strings.Repeat(" on", 3000), "parent_comment_id": parent})
	}
	first := s.page(http.StatusOK, "/posts/%s", post)
	assert.Contains(t, first, "in reply to")
	next := nextLink.FindStringSubmatch(first)
	require.NotNil(t, next)
	last := s.page(http.StatusOK, "/posts/%s%s", post, next[1])
	assert.NotRegexp(t, nextLink, last)
	assert.Equal(t, want, regexp.MustCompile(`said-\d`).FindAllString(first+last, -1))
}
