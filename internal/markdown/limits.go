package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Some Markdown takes time or room by the square of its length. These limits leave it as text.
const (
	deepestBlock      = 12
	marksPerParagraph = 400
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

// dense makes no table with more cells than bytes, as padding short rows would.
type dense struct{ parser.ParagraphTransformer }

func (d dense) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	size, columns := 0, 0
	for _, line := range paragraph.Lines().Sliced(0, paragraph.Lines().Len()) {
		size += line.Len()
		columns = max(columns, bytes.Count(line.Value(reader.Source()), []byte("|")))
	}
	if columns > 0 && columns*paragraph.Lines().Len() <= size {
		d.ParagraphTransformer.Transform(paragraph, reader, pc)
	}
}

// rationed tries at most marksPerParagraph marks, since each can scan the rest of its paragraph for its end.
type rationed struct{ parser.InlineParser }

var marksTried = parser.NewContextKey()

func (r rationed) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	tried, _ := pc.Get(marksTried).(int)
	if tried >= marksPerParagraph {
		return nil
	}
	pc.Set(marksTried, tried+1)
	return r.InlineParser.Parse(parent, block, pc)
}

func (r rationed) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	pc.Set(marksTried, 0)
	if closer, ok := r.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}
