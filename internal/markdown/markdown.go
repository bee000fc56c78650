// Package markdown renders Markdown as HTML that is safe in a page: HTML in the source stays text,
// an image becomes a link, and a link leads only where its caller allows.
package markdown

import (
	"html/template"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// newParser reads GitHub's Markdown without raw HTML, and within the limits of limits.go.
func newParser(options ...parser.Option) parser.Parser {
	block, inline, paragraph := util.Prioritized[parser.BlockParser], util.Prioritized[parser.InlineParser], util.Prioritized[parser.ParagraphTransformer]
	return parser.New(append(options,
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			block(parser.NewSetextHeadingParser(), 100),
			block(parser.NewThematicBreakParser(), 200),
			block(shallow{parser.NewListParser()}, 300),
			block(parser.NewListItemParser(), 400),
			block(parser.NewCodeBlockParser(), 500),
			block(parser.NewATXHeadingParser(), 600),
			block(parser.NewFencedCodeBlockParser(), 700),
			block(shallow{parser.NewBlockquoteParser()}, 800),
			block(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			inline(ration{}, 0),
			inline(parser.NewCodeSpanParser(), 100),
			inline(parser.NewLinkParser(), 200),
			inline(parser.NewAutoLinkParser(), 300),
			inline(parser.NewEmphasisParser(), 500),
		),
		parser.WithParagraphTransformers(paragraph(hideSparse{}, tablePriority-1), paragraph(showSparse{}, tablePriority+1)),
		parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewLinkifyParser(
			extension.WithURLRegexp(bareURL), extension.WithWWWRegexp(bareHost),
		)),
	)...)
}

func newRenderer(options ...html.Option) html.Renderer {
	return html.New(append(options, html.WithExtensions(
		extension.NewStrikethroughHTMLRenderer(),
		// The content security policy forbids the style attribute.
		extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
	))...)
}

func render(renderer html.Renderer, source []byte, tree ast.Node) template.HTML {
	var page strings.Builder
	_ = renderer.Render(&page, source, tree) // a Builder takes every write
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
		link := ast.NewLink(image.Destination)
		if label, isText := image.FirstChild().(*ast.Text); !image.HasChildren() || isText && label.Value.IsEmpty() && label.NextSibling() == nil {
			link.AppendChild(ast.NewText(literal("image")))
		}
		for image.HasChildren() {
			link.AppendChild(image.FirstChild())
		}
		image.Parent().ReplaceChild(image, link)
	}
	for _, auto := range nodes[*ast.AutoLink](tree) {
		link := ast.NewLink(auto.Destination)
		link.AppendChild(ast.NewText(auto.Label))
		auto.Parent().ReplaceChild(auto, link)
	}
	for _, link := range nodes[*ast.Link](tree) {
		// target sees the address as a browser will: as the renderer writes it, with its entities resolved.
		written := string(util.URLEscape([]byte(link.Destination.Value(source))))
		if address := target(strings.ReplaceAll(written, "&amp;", "&")); address != "" {
			link.Destination = literal(address)
			continue
		}
		for link.HasChildren() {
			link.Parent().InsertBefore(link, link.FirstChild())
		}
		link.Parent().RemoveChild(link)
	}
}

func literal(value string) text.SingleLineValue {
	return text.NewSingleLineValueFromString(value, text.IdentityDecoder)
}

func setAttribute(node ast.Node, name, value string) {
	node.SetAttribute(name, text.NewMultiLineValueFromString(value, text.IdentityDecoder))
}
