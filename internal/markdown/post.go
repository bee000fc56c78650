package markdown

import (
	"html/template"
	"net/url"
	"slices"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/renderer/html"
)

// Posts have no link definitions, since each use of one repeats its address, however long.
var postParser, postRenderer = newParser(), newRenderer(html.WithHardWraps())

// Post renders what a user wrote. Its headings rank below those of the page around it.
func Post(written string) template.HTML {
	source := []byte(written)
	tree := postParser.Parse(source)
	relink(tree, source, func(address string) string {
		if parsed, err := url.Parse(address); err != nil || !slices.Contains([]string{"", "http", "https", "mailto"}, parsed.Scheme) {
			return ""
		}
		return address
	})
	for _, link := range nodes[*ast.Link](tree) {
		setAttribute(link, "rel", "nofollow ugc")
	}
	for _, heading := range nodes[*ast.Heading](tree) {
		heading.Level = min(heading.Level+2, 6)
	}
	return render(postRenderer, source, tree)
}
