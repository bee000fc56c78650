package validate

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

const (
	maxTextFile   = 256 << 20
	methodPattern = `^(?i:(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|TRACE|CONNECT))[ \t]+`
)

var (
	requestLine = regexp.MustCompile(methodPattern + `(\S.*)$`)
	// requestStart is stricter, so that prose in a body is not taken for a request.
	requestStart = regexp.MustCompile(methodPattern + `(?:/|\{\{|https?://|\S+[ \t]+HTTP/)`)
	bareURL      = regexp.MustCompile(`^(?:https?://|\{\{[^{}"]+\}\}/)`)
	statusLine   = regexp.MustCompile(`^HTTP/[\d.]+[ \t]+([1-5]\d\d)\b`)
	httpVersion  = regexp.MustCompile(`(?i)[ \t]+HTTP/[\d.]+$`)
	headerLine   = regexp.MustCompile("^(:?[\\w!$%&'*+.^`|~{}-]+)[ \t]*:(.*)$")
)

// textFile reads raw HTTP and .http files, which differ only in what may stand between the messages.
type textFile struct {
	cursor
	variables variables
	options   Options
}

func checkText(input io.Reader, options Options) (report Report, err error) {
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(input, maxTextFile+1)); err != nil {
		return report, err
	}
	if text.Len() > maxTextFile {
		return report, fmt.Errorf("a text file may be at most %d MiB", maxTextFile>>20)
	}
	f := &textFile{rest: text.String(), number: 1, variables: newVariables(options.Variables), options: options}
	if !strings.Contains(f.rest, "\n") {
		f.rest = strings.ReplaceAll(f.rest, "\r", "\n")
	}
	for f.skipToMessage(); f.rest != ""; f.skipToMessage() {
		line := f.number
		x, err := f.exchange()
		switch {
		case err != nil:
			return report, err
		case options.skips(x.request):
			report.Skipped++
		default:
			result := x.check()
			result.Line = line
			report.Results = append(report.Results, result)
		}
	}
	if len(report.Results)+report.Skipped == 0 {
		return report, errors.New("it holds no HTTP request")
	}
	return report, nil
}

// skipToMessage passes blank lines, comments, separators and scripts, and takes in variables.
func (f *textFile) skipToMessage() {
	for f.rest != "" {
		switch line := f.peek(); {
		case isScript(line):
			for opened := strings.Contains(line, "{%"); opened && f.rest != "" && !strings.Contains(f.peek(), "%}"); {
				f.next()
			}
		case line != "" && !isComment(line) && !f.variables.define(line):
			return
		}
		f.next()
	}
}

func (f *textFile) exchange() (x exchange, err error) {
	line := f.number
	method, target, ok := splitRequestLine(f.next())
	if !ok {
		return x, fmt.Errorf("line %d: expected a request such as \"GET /api/agents\", or a HAR", line)
	}
	var query strings.Builder
	for strings.IndexAny(f.peek(), "?&") == 0 {
		query.WriteString(f.next())
	}
	f.variables.unknown = nil
	x.request = &http.Request{Method: method}
	if x.request.URL, err = parseTarget(f.variables.expandTarget(httpVersion.ReplaceAllString(target+query.String(), ""))); err != nil {
		return x, fmt.Errorf("line %d: the URL is malformed", line)
	}
	if x.request.Header, err = f.header(f.variables.expand); err != nil {
		return x, err
	}
	if x.request.URL.Host == "" {
		x.request.URL.Host = x.request.Header.Get("Host")
	}
	if x.sent.body, err = f.requestBody(x.request.Header); err != nil {
		return x, fmt.Errorf("line %d: %w", line, err)
	}
	x.unknown = f.variables.unknown
	if f.variables.budget < 0 {
		return x, fmt.Errorf("line %d: the variables expand to more than %d MiB", line, maxExpansion>>20)
	}
	x.response, err = f.response()
	return x, err
}

func splitRequestLine(line string) (method, target string, ok bool) {
	if m := requestLine.FindStringSubmatch(line); m != nil {
		return strings.ToUpper(m[1]), m[2], true
	}
	return http.MethodGet, line, bareURL.MatchString(line)
}

// parseTarget takes a path, a URL, or a URL without its scheme.
func parseTarget(target string) (*url.URL, error) {
	target, _, _ = strings.Cut(target, "#")
	if before, _, _ := strings.Cut(target, "?"); !strings.HasPrefix(target, "/") && !strings.Contains(before, "://") {
		target = "http://" + target
	}
	return url.ParseRequestURI(target)
}

// response reads the reply that follows a request, if there is one, past any "100 Continue".
func (f *textFile) response() (reply *response, err error) {
	for reply == nil || reply.status < http.StatusOK {
		f.skipToMessage()
		m := statusLine.FindStringSubmatch(f.peek())
		if m == nil {
			return nil, nil
		}
		f.next()
		reply = &response{}
		reply.status, _ = strconv.Atoi(m[1])
		if reply.header, err = f.header(func(text string) string { return text }); err != nil {
			return nil, err
		}
		reply.body = []byte(f.body(reply.header))
		reply.absent = len(reply.body) == 0 && reply.header.Get("Content-Type") != ""
	}
	return reply, nil
}

func (f *textFile) header(expand func(string) string) (http.Header, error) {
	header := http.Header{}
	for ; f.peek() != "" && !startsMessage(f.peek()) && !isScript(f.peek()); f.next() {
		if isComment(f.peek()) {
			continue
		}
		m := headerLine.FindStringSubmatch(f.peek())
		if m == nil {
			return nil, fmt.Errorf("line %d: expected a header, or a blank line before the body", f.number)
		}
		header.Add(m[1], strings.TrimSpace(expand(m[2])))
	}
	if f.peek() == "" {
		f.next()
	}
	return header, nil
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
}

// isScript finds the lines with which editors run a script around a request, or save its response.
func isScript(line string) bool {
	return strings.HasPrefix(line, "> ") || strings.HasPrefix(line, ">>") || strings.HasPrefix(line, "<> ") || strings.HasPrefix(line, "< {%")
}

func startsMessage(line string) bool {
	if line == "" || !strings.ContainsRune("#GHPDOTCghpdotc", rune(line[0])) { // spares most lines of a body the patterns
		return false
	}
	return strings.HasPrefix(line, "###") || statusLine.MatchString(line) || requestStart.MatchString(line)
}
