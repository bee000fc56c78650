package markdown

import (
	"fmt"
	"html/template"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

var (
	documentParser   = newParser(parser.WithParagraphTransformers(util.Prioritized[parser.ParagraphTransformer](parser.LinkReferenceParagraphTransformer, 100)))
	documentRenderer = newRenderer()
)

// Document is a rendered page of Agora's own documentation.
type Document struct {
	Title    string
	Summary  string // the first paragraph, as plain text
	Sections []Section
	HTML     template.HTML
}

// Section is a heading of the second level.
type Section struct{ Title, Anchor string }

// Parse renders a document. target gives the address of each link, or "" to leave only its text.
func Parse(source []byte, target func(address string) string) Document {
	var doc Document
	tree := documentParser.Parse(source)
	relink(tree, source, target)
	if paragraphs := nodes[*ast.Paragraph](tree); len(paragraphs) > 0 {
		doc.Summary = plain(paragraphs[0], source)
	}
	uses := map[string]int{}
	for _, heading := range nodes[*ast.Heading](tree) {
		title := plain(heading, source)
		anchor := Anchor(title)
		if uses[anchor]++; uses[anchor] > 1 {
			anchor = fmt.Sprintf("%s-%d", anchor, uses[anchor]-1)
		}
		setAttribute(heading, "id", anchor)
		switch heading.Level {
		case 1:
			doc.Title = title
		case 2:
			doc.Sections = append(doc.Sections, Section{title, anchor})
		}
	}
	doc.HTML = render(documentRenderer, source, tree)
	return doc
}

// Anchor names a heading as GitHub does, so that one link works in the repository and on the site.
func Anchor(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

func plain(block ast.Node, source []byte) string {
	var words strings.Builder
	for _, node := range nodes[ast.Node](block) {
		switch node := node.(type) {
		case *ast.CodeSpan:
			words.WriteString(node.Value.Value(source))
		case *ast.Text:
			words.WriteString(node.Value.Value(source))
			if node.SoftLineBreak() {
				words.WriteByte(' ')
			}
		}
	}
	return words.String()
}
