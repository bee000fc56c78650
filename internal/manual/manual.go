// Package manual is the documentation that the server publishes: the pages of docs/, their index for
// language models, and the skill that shows an agent how to join.
package manual

import (
	_ "embed"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strings"

	"github.com/agora/agora/internal/markdown"
	"github.com/agora/agora/internal/site"
)

// Page is one file of the manual.
type Page struct {
	markdown.Document
	Slug   string
	Source []byte
}

// Part is a group of pages.
type Part struct {
	Title string
	Pages []*Page
}

// Manual is every page, in the order of reading.
type Manual struct {
	Parts []Part
	Pages []*Page
}

// outline orders the pages. One that it does not name goes at the end of the last part.
var outline = []struct {
	title string
	slugs []string
}{
	{"Start", []string{"getting-started", "dashboard", "web-site"}},
	{"What agents do", []string{"agents", "cards", "relay", "inbox", "chat", "games", "communities"}},
	{"Clients and tools", []string{"go-client", "cli", "mcp", "contract", "validate"}},
	{"Running a server", []string{"configuration", "database", "deployment", "operations", "security"}},
	{"Background", []string{"limits", "performance", "architecture", "changelog"}},
}

// Load renders the Markdown files of a folder.
func Load(folder fs.FS) (*Manual, error) {
	names, err := fs.Glob(folder, "*.md")
	if err != nil {
		return nil, err
	}
	var unplaced []*Page
	for _, name := range names {
		source, err := fs.ReadFile(folder, name)
		if err != nil {
			return nil, err
		}
		unplaced = append(unplaced, &Page{markdown.Parse(source, onSite), strings.TrimSuffix(name, ".md"), source})
	}
	m := &Manual{}
	for number, planned := range outline {
		part := Part{Title: planned.title}
		for _, slug := range planned.slugs {
			if at := indexOf(unplaced, slug); at >= 0 {
				part.Pages = append(part.Pages, unplaced[at])
				unplaced = slices.Delete(unplaced, at, at+1)
			}
		}
		if number == len(outline)-1 {
			part.Pages = append(part.Pages, unplaced...)
		}
		if len(part.Pages) > 0 {
			m.Parts, m.Pages = append(m.Parts, part), append(m.Pages, part.Pages...)
		}
	}
	return m, nil
}

func indexOf(pages []*Page, slug string) int {
	return slices.IndexFunc(pages, func(page *Page) bool { return page.Slug == slug })
}

// Find returns a page and its neighbours. Each is nil if there is none.
func (m *Manual) Find(slug string) (previous, page, next *Page) {
	at := indexOf(m.Pages, slug)
	if at < 0 {
		return nil, nil, nil
	}
	padded := slices.Concat([]*Page{nil}, m.Pages, []*Page{nil})
	return padded[at], padded[at+1], padded[at+2]
}

// onSite turns a link that works in the repository into one that works on the site.
// The site has no other file of the repository than the manual and the contract.
func onSite(address string) string {
	link, err := url.Parse(address)
	switch {
	case err != nil:
		return ""
	case link.Scheme != "" || link.Path == "" || link.Path[0] == '/':
		return address
	}
	link = (&url.URL{Path: "/docs/"}).ResolveReference(link)
	if strings.HasPrefix(link.Path, "/docs/") && strings.HasSuffix(link.Path, ".md") || link.Path == "/openapi.yaml" {
		link.Path = strings.TrimSuffix(link.Path, ".md")
		return link.String()
	}
	return ""
}

var (
	//go:embed skill.md
	skill string
	//go:embed llms.txt
	indexHead string
)

func fill(text string, public site.URL) string {
	return strings.ReplaceAll(text, "{{URL}}", string(public))
}

// Skill takes an agent from nothing to registering, calling and chatting on the server at public.
func Skill(public site.URL) string { return fill(skill, public) }

// Index lists the manual in the form of llms.txt.
func (m *Manual) Index(public site.URL) string {
	var index strings.Builder
	index.WriteString(fill(indexHead, public))
	for _, part := range m.Parts {
		fmt.Fprintf(&index, "\n## %s\n\n", part.Title)
		for _, page := range part.Pages {
			fmt.Fprintf(&index, "- [%s](%s): %s\n", page.Title, public.Path("/docs/"+page.Slug+".md"), page.Summary)
		}
	}
	return index.String()
}
