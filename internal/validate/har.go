package validate

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"uuid"

	"github.com/agora/agora/internal/fault"
)

type harEntry struct {
	Request struct {
		Method, URL      string
		Headers, Cookies harPairs
		BodySize         float64
		PostData         *harContent
	}
	Response struct {
		Status  int
		Headers harPairs
		Content harContent
	}
	Events []struct{ Data string } `json:"_eventSourceMessages"` // Chrome's, for an EventSource
}

type harPairs []struct{ Name, Value string }

type harContent struct{ MimeType, Encoding, Text string }

// likeness is how much a host's traffic looks like Agora's.
type likeness int

const (
	unlike likeness = iota
	calledAnOperation
	repliedAsAgora
)

// checkHAR holds one entry at a time. Without options.Hosts it keeps the results of the hosts that look most like Agora.
func checkHAR(input io.Reader, options Options) (Report, error) {
	var results []Result
	hosts, best, count := map[string]likeness{}, calledAnOperation, 0
	err := eachEntry(json.NewDecoder(input), func(entry *harEntry) error {
		count++
		if entry.Request.Method == "" || entry.Request.URL == "" {
			return fmt.Errorf("entry %d has no request with a method and a URL", count)
		}
		x, isHTTP := entry.exchange()
		if !isHTTP || options.skips(x.request) {
			return nil
		}
		result := x.check()
		result.Entry = count
		like := x.likeness(result)
		if len(options.Hosts) > 0 {
			like = repliedAsAgora
		}
		hosts[result.Host], best = max(hosts[result.Host], like), max(best, like)
		if result.Operation != "" || strings.HasPrefix(result.Path, "/api/") {
			results = append(results, result)
		}
		return nil
	})
	results = slices.DeleteFunc(results, func(r Result) bool { return hosts[r.Host] < best })
	return Report{Results: results, Skipped: count - len(results)}, describeHARError(err, count)
}

func (x exchange) likeness(result Result) likeness {
	known := result.Operation != ""
	if x.response != nil && (known || bytes.Contains(x.response.body, []byte(`"route_not_found"`))) {
		if id, err := uuid.Parse(x.response.header.Get(fault.RequestIDHeader)); err == nil && id[6]>>4 == 7 { // the version of Agora's ids
			return repliedAsAgora
		}
	}
	if known {
		return calledAnOperation
	}
	return unlike
}

var errNotHAR = errors.New("this JSON is not a HAR: it has no log.entries list")

func eachEntry(d *json.Decoder, visit func(*harEntry) error) error {
	err := inMember(d, "log", func() error {
		return inMember(d, "entries", func() error {
			if err := expect(d, '['); err != nil {
				return err
			}
			for d.More() {
				var entry harEntry
				if err := d.Decode(&entry); err != nil {
					return err
				}
				if err := visit(&entry); err != nil {
					return err
				}
			}
			return expect(d, ']')
		})
	})
	if err == nil && d.More() {
		return errors.New("more follows the end of the HAR; give each HAR a file of its own")
	}
	return err
}

// inMember reads an object, and leaves the value of one member to read.
func inMember(d *json.Decoder, name string, read func() error) error {
	found, err := false, expect(d, '{')
	for err == nil && d.More() {
		var key json.Token
		switch key, err = d.Token(); {
		case err != nil:
		case key == name:
			found, err = true, read()
		default:
			err = d.Decode(new(json.RawMessage))
		}
	}
	if err == nil {
		err = expect(d, '}')
	}
	if err == nil && !found {
		return errNotHAR
	}
	return err
}

func expect(d *json.Decoder, want json.Delim) error {
	token, err := d.Token()
	if err == nil && token != want {
		return errNotHAR
	}
	return err
}

func describeHARError(err error, whole int) error {
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("entry %d: %s has the wrong type for a HAR", whole+1, cmp.Or(mistyped.Field, "it"))
	}
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	// encoding/json tells of an end between two values only in words.
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || isSyntax && syntax.Error() == "unexpected end of JSON input" {
		return fmt.Errorf("the HAR is cut short after %d entries", whole)
	}
	if isSyntax {
		return fmt.Errorf("the HAR is not valid JSON after %d entries: %w", whole, syntax)
	}
	return err
}

func (e *harEntry) exchange() (x exchange, isHTTP bool) {
	target, err := parseTarget(e.Request.URL)
	if err != nil || target.Scheme != "http" && target.Scheme != "https" {
		return x, false
	}
	x = exchange{request: &http.Request{Method: strings.ToUpper(e.Request.Method), URL: target, Header: e.Request.Headers.header()}, sanitized: true}
	for _, cookie := range e.Request.Cookies {
		x.request.Header.Add("Cookie", url.QueryEscape(cookie.Name)+"="+url.QueryEscape(cookie.Value))
	}
	if e.Request.PostData != nil {
		x.sent.body = e.Request.PostData.decode()
	}
	x.sent.absent = len(x.sent.body) == 0 && e.Request.BodySize > 0
	if e.Response.Status < http.StatusOK { // the request was blocked or cancelled
		return x, true
	}
	x.response = &response{status: e.Response.Status, header: e.Response.Headers.header()}
	x.response.body = e.Response.Content.decode()
	x.response.absent = len(x.response.body) == 0 && e.Response.Status != http.StatusNoContent && e.Response.Status/100 != 3
	if x.response.header.Get("Content-Type") == "" {
		x.response.header.Set("Content-Type", e.Response.Content.MimeType)
	}
	if x.response.absent {
		for _, event := range e.Events {
			if event.Data != "" {
				x.response.events = append(x.response.events, event.Data)
			}
		}
	}
	return x, true
}

func (pairs harPairs) header() http.Header {
	header := make(http.Header, len(pairs))
	for _, pair := range pairs {
		header.Add(pair.Name, strings.TrimSpace(pair.Value))
	}
	return header
}

// decode leaves text that only claims to be base64 as it is, for the check to judge.
func (c harContent) decode() []byte {
	if c.Encoding == "base64" {
		if decoded, err := base64.StdEncoding.DecodeString(c.Text); err == nil {
			return decoded
		}
	}
	return []byte(c.Text)
}
