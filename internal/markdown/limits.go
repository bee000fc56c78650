package markdown

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// Some Markdown takes time or room by the square of its length. These limits leave it as text.
const (
	deepestBlock      = 12
	marksPerParagraph = 400
)

// These end at a backslash, as goldmark's own links do, without first scanning the rest of the line for each one.
var (
	bareURL  = regexp.MustCompile(`^(https?|ftp)://[[:alnum:]][^\s<\\]*`)
	bareHost = regexp.MustCompile(`^www\.[[:alnum:]][^\s<\\]*`)
)

// shallow opens no block past deepestBlock.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for above := parent; above != nil; above = above.Parent() {
		depth++
	}
	if depth > deepestBlock {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// tablePriority is the place of goldmark's table transformer, which cannot be wrapped.
const tablePriority = 200

var hiddenLines = parser.NewContextKey()

// hideSparse keeps from the table transformer a paragraph that, with its short rows padded, would have more cells than bytes.
type hideSparse struct{}

func (hideSparse) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines, size, columns := paragraph.Source(), 0, 0
	for _, line := range lines {
		size += line.Len()
		columns = max(columns, bytes.Count(line.Bytes(reader.Source()), []byte("|")))
	}
	if columns == 0 || columns*len(lines) > size {
		pc.Set(hiddenLines, lines)
		paragraph.SetSource(nil)
	}
}

// showSparse undoes hideSparse.
type showSparse struct{}

func (showSparse) Transform(paragraph *ast.Paragraph, _ text.Reader, pc parser.Context) {
	if lines, hidden := pc.Get(hiddenLines).([]text.Segment); hidden {
		paragraph.SetSource(lines)
		pc.Set(hiddenLines, nil)
	}
}

// ration takes the marks past marksPerParagraph as text, since each can scan the rest of its paragraph for its end.
type ration struct{}

var marksSeen = parser.NewContextKey()

func (ration) Trigger() []byte { return []byte("`![]<*_~") }

func (ration) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if seen, _ := pc.Get(marksSeen).(int); seen < marksPerParagraph {
		pc.Set(marksSeen, seen+1)
		return nil
	}
	mark := string(block.Peek())
	block.Advance(1)
	return ast.NewText(literal(mark))
}

func (ration) CloseBlock(_ ast.Node, _ text.Reader, pc parser.Context) { pc.Set(marksSeen, 0) }
