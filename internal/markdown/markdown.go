// Package markdown renders Markdown as HTML that is safe in a page: HTML in the source stays text,
// an image becomes a link, and a link leads only where its caller allows.
package markdown

import (
	"html/template"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// dialect is GitHub's Markdown without the parsers of raw HTML, and within the limits of limits.go.
func dialect(paragraphs []util.PrioritizedValue, options ...renderer.Option) goldmark.Markdown {
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(
				util.Prioritized(parser.NewSetextHeadingParser(), 100),
				util.Prioritized(parser.NewThematicBreakParser(), 200),
				util.Prioritized(shallow{parser.NewListParser()}, 300),
				util.Prioritized(parser.NewListItemParser(), 400),
				util.Prioritized(parser.NewCodeBlockParser(), 500),
				util.Prioritized(parser.NewATXHeadingParser(), 600),
				util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
				util.Prioritized(shallow{parser.NewBlockquoteParser()}, 800),
				util.Prioritized(parser.NewParagraphParser(), 1000),
			),
			parser.WithInlineParsers(
				util.Prioritized(rationed{parser.NewCodeSpanParser()}, 100),
				util.Prioritized(rationed{parser.NewLinkParser()}, 200),
				util.Prioritized(rationed{parser.NewAutoLinkParser()}, 300),
				util.Prioritized(rationed{parser.NewEmphasisParser()}, 500),
				util.Prioritized(rationed{extension.NewStrikethroughParser()}, 500),
			),
			parser.WithParagraphTransformers(append(paragraphs, util.Prioritized(dense{extension.NewTableParagraphTransformer()}, 200))...),
			parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
		)),
		goldmark.WithExtensions(extension.Linkify),
		goldmark.WithRendererOptions(append(options, renderer.WithNodeRenderers(
			util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
			// The content security policy forbids the style attribute.
			util.Prioritized(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), 500),
		))...),
	)
}

func render(md goldmark.Markdown, source []byte, tree ast.Node) template.HTML {
	var page strings.Builder
	_ = md.Renderer().Render(&page, source, tree) // a Builder takes every write
	return template.HTML(page.String())
}

// nodes lists the nodes of one type, so that the tree can be changed after the walk.
func nodes[T ast.Node](tree ast.Node) (found []T) {
	_ = ast.Walk(tree, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if wanted, ok := node.(T); ok && entering {
			found = append(found, wanted)
		}
		return ast.WalkContinue, nil
	})
	return found
}

// relink sends each link where target says. Where that is nowhere, only the link's text stays.
func relink(tree ast.Node, source []byte, target func(address string) string) {
	for _, image := range nodes[*ast.Image](tree) {
		link := ast.NewLink()
		link.Destination = image.Destination
		if !image.HasChildren() {
			link.AppendChild(link, ast.NewString([]byte("image")))
		}
		for image.HasChildren() {
			link.AppendChild(link, image.FirstChild())
		}
		replace(image, link)
	}
	for _, auto := range nodes[*ast.AutoLink](tree) {
		link, label := ast.NewLink(), ast.NewString(auto.Label(source))
		label.SetRaw(true)
		link.AppendChild(link, label)
		if link.Destination = auto.URL(source); auto.AutoLinkType == ast.AutoLinkEmail {
			link.Destination = append([]byte("mailto:"), link.Destination...)
		}
		replace(auto, link)
	}
	for _, link := range nodes[*ast.Link](tree) {
		// target sees the address as a browser will, with its entities resolved.
		if address := target(string(util.URLEscape(link.Destination, true))); address != "" {
			link.Destination = util.EscapeHTML([]byte(address))
			continue
		}
		for link.HasChildren() {
			link.Parent().InsertBefore(link.Parent(), link, link.FirstChild())
		}
		link.Parent().RemoveChild(link.Parent(), link)
	}
}

func replace(old, with ast.Node) { old.Parent().ReplaceChild(old.Parent(), old, with) }
