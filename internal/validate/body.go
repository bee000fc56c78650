package validate

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/agora/agora/internal/contract"
)

var include = regexp.MustCompile(`^<@?[ \t]+(.+)$`)

// body trusts a Content-Length only where the file agrees with it, since editing a body or its line ends leaves it stale.
func (f *textFile) body(header http.Header) string {
	if size, err := strconv.Atoi(header.Get("Content-Length")); err == nil && size > 0 && size <= len(f.rest) {
		after := strings.TrimLeft(f.rest[size:min(len(f.rest), size+4096)], " \t\r\n")
		// A body that was shortened may by chance reach to a later boundary, so JSON is never read across one.
		if (after == "" || startsMessage(after)) && (!isJSON(f.rest) || untilBoundary(f.rest[:size]) == size) {
			return f.take(size)
		}
	}
	body := f.take(untilBoundary(f.rest))
	if strings.EqualFold(header.Get("Transfer-Encoding"), "chunked") {
		body = unchunk(body)
	}
	return strings.TrimSpace(body)
}

func isJSON(text string) bool { return strings.IndexAny(text[:1], "{[\r\n") == 0 }

// untilBoundary measures the text before the next message, separator or script. No line of JSON or SSE looks like one.
func untilBoundary(text string) int {
	ahead := cursor{rest: text}
	for ahead.rest != "" && !startsMessage(ahead.peek()) && !isScript(ahead.peek()) {
		ahead.next()
	}
	return len(text) - len(ahead.rest)
}

// unchunk returns a body as it is unless it starts with a chunk size: curl prints the header and removes the framing.
func unchunk(body string) string {
	var whole strings.Builder
	for c := (cursor{rest: body}); c.rest != ""; {
		digits, _, _ := strings.Cut(c.next(), ";")
		size, err := strconv.ParseUint(digits, 16, 31)
		if err != nil {
			return body
		}
		if size == 0 {
			break
		}
		whole.WriteString(c.take(min(int(size), len(c.rest))))
		c.next()
	}
	return whole.String()
}

func (f *textFile) requestBody(header http.Header) ([]byte, error) {
	var kept strings.Builder
	var definitions []string
	for c := (cursor{rest: f.body(header)}); c.rest != ""; {
		switch line := c.peek(); {
		case isComment(line):
			c.next()
		case definition.MatchString(line):
			definitions = append(definitions, c.next())
		default:
			kept.WriteString(c.take(c.lineSize()))
		}
	}
	body := strings.TrimSpace(kept.String())
	if m := include.FindStringSubmatch(body); m != nil {
		included, err := readInclude(f.options.Includes, m[1])
		if err != nil {
			return nil, errors.New("the file that it names as its body must be readable, and in this file's folder or below it")
		}
		body = string(included)
	}
	body = f.variables.expandJSON(body)
	for _, line := range definitions {
		f.variables.define(line)
	}
	return []byte(body), nil
}

func readInclude(folder fs.FS, name string) ([]byte, error) {
	if folder == nil {
		return nil, fs.ErrNotExist
	}
	file, err := folder.Open(path.Clean(strings.ReplaceAll(name, `\`, "/")))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(decoded(file), contract.MaxOpaqueBody+1))
}
