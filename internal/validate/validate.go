// Package validate checks saved HTTP traffic against the contract, with the server's own validator.
// Nothing that it reports quotes a value from the traffic, since any value could be a credential.
package validate

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Options say how a file is read.
type Options struct {
	// Hosts are Agora's, each with or without a port. Requests to any other are skipped.
	Hosts []string
	// Variables fill in a .http file's {{names}}, ahead of its own definitions.
	Variables map[string]string
	// Includes holds the files that a .http file names as bodies.
	Includes fs.FS
}

// Report is the outcome for one file.
type Report struct {
	Results []Result `json:"results"`
	Skipped int      `json:"skipped"` // requests that are not calls of Agora's API
}

// Result is the outcome for one request and its response.
type Result struct {
	Line       int         `json:"line,omitzero"`  // in a text file
	Entry      int         `json:"entry,omitzero"` // in a HAR, from 1
	Host       string      `json:"host,omitzero"`
	Method     string      `json:"method"`
	Path       string      `json:"path"` // the contract's template, if there is an operation
	Operation  string      `json:"operation,omitzero"`
	Status     int         `json:"status,omitzero"`
	Events     int         `json:"events,omitzero"`
	Valid      bool        `json:"valid"`
	Violations []Violation `json:"violations,omitzero"`
	Unchecked  []string    `json:"unchecked,omitzero"` // what the file does not hold enough of to check
}

// Violation is one broken rule.
type Violation struct {
	Part    string `json:"part"`           // request, response or event
	Event   int    `json:"event,omitzero"` // from 1
	In      string `json:"in"`             // body, path, query, header, method, status or security
	Pointer string `json:"pointer"`        // a JSON pointer into the body, or to a parameter's name
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

// exchange is a request and what was saved of its response.
type exchange struct {
	request  *http.Request
	sent     content
	response *response
	// sanitized is set where the export may have removed credentials.
	sanitized bool
	// unknown are the variables in the request that have no value.
	unknown []string
}

type response struct {
	status int
	header http.Header
	content
	events []string // the data of events that were saved apart from the body
}

type content struct {
	body   []byte
	absent bool // there was a body, and the file does not hold it
}

// Check reads a HAR, a .http file or raw HTTP, which it tells apart by their content.
// An error means that the input could not be read.
func Check(input io.Reader, options Options) (Report, error) {
	text := bufio.NewReaderSize(decoded(input), 64<<10)
	start, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return Report{}, err
	}
	if first := strings.TrimSpace(string(start)); strings.HasPrefix(first, "{") && !strings.HasPrefix(first, "{{") {
		return checkHAR(text, options)
	}
	return checkText(text, options)
}

func decoded(file io.Reader) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(transform.Nop))
}

// skips reports whether r is a browser's preflight, or goes to a host that is not Agora's.
func (o Options) skips(r *http.Request) bool {
	return r.Method == http.MethodOptions || len(o.Hosts) > 0 && r.URL.Host != "" && !slices.ContainsFunc(o.Hosts, func(host string) bool {
		if _, rest, isURL := strings.Cut(host, "://"); isURL {
			host, _, _ = strings.Cut(rest, "/")
		}
		return strings.EqualFold(host, r.URL.Host) || strings.EqualFold(host, r.URL.Hostname())
	})
}
