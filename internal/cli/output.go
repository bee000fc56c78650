package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
)

// output is the only way to the terminal. Whatever passes through it may have been written by a stranger,
// so each value is kept to its line or its indented block, with control characters spelled out.
type output struct {
	stdout, stderr io.Writer
	json           bool
	err            error // the first failed write
}

// result prints value as JSON if that was asked for, and otherwise calls inWords.
func (o *output) result(value any, inWords func()) {
	if !o.json {
		inWords()
		return
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	o.err = cmp.Or(o.err, encoder.Encode(value))
	// What encoding/json leaves unescaped can only be inside a string, where \u means the same.
	o.write(o.stdout, escape(encoded.String(), "\n"))
}

// line prints one line of the result.
func (o *output) line(format string, args ...any) {
	o.write(o.stdout, oneLine(fmt.Sprintf(format, args...))+"\n")
}

// note tells the reader something that is not part of the result, and so stays out of a pipe.
func (o *output) note(format string, args ...any) {
	o.write(o.stderr, oneLine(fmt.Sprintf(format, args...))+"\n")
}

// aside is an output for what is not part of the result.
func (o *output) aside() *output { return &output{stdout: o.stderr, stderr: o.stderr} }

const indent = "    "

// block prints a text of many lines. With a margin, none of them can pass for a line of ours.
func (o *output) block(margin, text string) {
	text = strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	o.write(o.stdout, margin+strings.ReplaceAll(escape(text, "\n\t"), "\n", "\n"+margin)+"\n")
}

// table prints rows under a heading, or says that there are none.
func (o *output) table(none string, heading []string, rows [][]string) {
	if len(rows) == 0 {
		o.note("%s", none)
		return
	}
	columns := tabwriter.NewWriter(o.stdout, 0, 0, 2, ' ', 0)
	o.write(columns, strings.Join(heading, "\t")+"\n")
	for _, row := range rows {
		for i, cell := range row {
			row[i] = oneLine(cell)
		}
		o.write(columns, strings.Join(row, "\t")+"\n")
	}
	o.err = cmp.Or(o.err, columns.Flush())
}

func (o *output) write(to io.Writer, text string) {
	_, err := io.WriteString(to, text)
	o.err = cmp.Or(o.err, err)
}

func oneLine(text string) string { return escape(text, "") }

// escape spells out, but for those in keep, the characters that move the cursor, start a command or reorder text.
func escape(text, keep string) string {
	var safe strings.Builder
	for _, r := range text { // a byte that is not UTF-8 comes as U+FFFD
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) && !strings.ContainsRune(keep, r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// brief fits a text into a table's cell.
func brief(text string) string {
	const width = 60
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return string(runes)
}

func when(t time.Time) string { return t.Local().Format(time.DateTime) }

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
