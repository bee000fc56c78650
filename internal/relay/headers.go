package relay

import (
	"bytes"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/agora/agora/internal/contract"
	"github.com/agora/agora/internal/outbound"
)

const (
	jsonType    = "application/json"
	a2aJSONType = "application/a2a+json"
	versionName = "A2a-Version"
)

// Names in replies are spelled as net/http keys them.
var admissionHeaders = [...]string{
	"X-Linkagora-Request-Id", "X-Linkagora-Trust-Level", "X-Ratelimit-Limit", "X-Ratelimit-Remaining", "X-Ratelimit-Reset",
}

// Headers cross the relay only by name, so a credential, a cookie or a forged identity never does.
func passesToTarget(name string) bool {
	switch name {
	case "Accept", "Accept-Language", "Traceparent", "Tracestate", "Baggage", "Payment-Signature", "X-Payment":
		return true
	}
	return isA2AHeader(name)
}

func passesToCaller(name string) bool {
	switch name {
	case "Retry-After", "Content-Language", "Traceresponse", "Payment-Required", "Payment-Response", "X-Payment-Response":
		return true
	}
	return isA2AHeader(name)
}

func isA2AHeader(name string) bool { return strings.HasPrefix(strings.TrimPrefix(name, "X-"), "A2a-") }

func (s *Service) headersForTarget(c *call, to *route) []outbound.Field {
	// The relay read the body as UTF-8 JSON, so the target may not be told to read it in another way.
	contentType := jsonType
	if strings.HasPrefix(c.r.Header.Get("Content-Type"), a2aJSONType) {
		contentType = a2aJSONType
	}
	callerID, credential := c.caller.ID.String(), to.destinationFor(c.Method).credential
	fields := append(make([]outbound.Field, 0, 14), []outbound.Field{
		{Name: "Content-Type", Value: contentType},
		{Name: "User-Agent", Value: "Agora"},
		{Name: "Accept-Encoding", Value: "identity"},
		{Name: "X-LinkAgora-Caller-ID", Value: callerID},
		{Name: "X-LinkAgora-Caller-Name", Value: headerText(c.caller.Name)},
		{Name: "X-LinkAgora-Trust-Level", Value: string(c.trust)},
		{Name: "X-LinkAgora-Request-ID", Value: c.idText},
		{Name: "X-LinkAgora-Timestamp", Value: c.started.UTC().Format("2006-01-02T15:04:05.000Z")},
		{Name: "X-Agora-Attestation", Value: attest(s.Registry.Site, c, callerID, to)},
	}...)
	for name, values := range c.r.Header {
		if passesToTarget(name) && !strings.EqualFold(name, credential.Name) {
			for _, value := range values {
				fields = append(fields, outbound.Field{Name: name, Value: value})
			}
		}
	}
	if c.r.URL.RawQuery != "" && c.r.Header[versionName] == nil {
		if version := c.r.URL.Query().Get("A2A-Version"); version != "" {
			fields = append(fields, outbound.Field{Name: versionName, Value: headerText(version)})
		}
	}
	if credential.Name != "" {
		fields = append(fields, credential)
	}
	return fields
}

// headerText percent-encodes all but printable ASCII.
func headerText(text string) string {
	needsEncoding := func(r rune) bool { return r < ' ' || r > '~' || r == '%' }
	if !strings.ContainsFunc(text, needsEncoding) {
		return text
	}
	var encoded []byte
	for _, b := range []byte(text) {
		if needsEncoding(rune(b)) {
			encoded = fmt.Appendf(encoded, "%%%02X", b)
		} else {
			encoded = append(encoded, b)
		}
	}
	return string(encoded)
}

var (
	fromTarget  = []string{"target"}
	sandboxed   = []string{"sandbox; default-src 'none'"}
	asJSON      = []string{jsonType}
	asText      = []string{"text/plain; charset=utf-8"}
	asEvents    = []string{contract.EventStream}
	notCached   = []string{"no-cache"}
	notHeldBack = []string{"no"}
)

// replyHead is what the relay needs of a reply's header.
type replyHead struct {
	contentType []string // never one that a browser would render
	streams     bool
	encoded     bool
}

// passHeaders copies the headers that the caller may see.
func passHeaders(reply outbound.Reply, c *call) replyHead {
	head, header := replyHead{contentType: asText}, c.w.Header()
	header["X-Linkagora-Latency-Ms"] = []string{strconv.FormatInt(c.latency.Milliseconds(), 10)}
	for name, value := range reply.Header() {
		switch {
		case string(name) == "Content-Type":
			mediaType, _, _ := bytes.Cut(value, []byte(";"))
			switch mediaType = bytes.ToLower(bytes.TrimSpace(mediaType)); {
			case string(mediaType) == contract.EventStream:
				head.streams = reply.Status() == http.StatusOK
			case string(mediaType) == jsonType || bytes.HasSuffix(mediaType, []byte("+json")):
				head.contentType = asJSON
			}
		case string(name) == "Content-Encoding":
			head.encoded = !bytes.EqualFold(value, []byte("identity"))
		case passesToCaller(string(name)):
			header[string(name)] = append(header[string(name)], string(value))
		}
	}
	return head
}

// startReply sends the header of a reply that is the target's own.
func (c *call) startReply(contentType []string) {
	header := c.w.Header()
	header["Content-Type"], header["X-Agora-Source"], header["Content-Security-Policy"] = contentType, fromTarget, sandboxed
	c.w.WriteHeader(c.status)
}

func (c *call) prepareStream() {
	header := c.w.Header()
	header["Cache-Control"], header["X-Accel-Buffering"] = notCached, notHeldBack
}
