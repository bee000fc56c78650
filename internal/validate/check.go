package validate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tmaxmax/go-sse"

	"github.com/agora/agora/internal/contract"
)

const maxViolations = 50

// inspection collects the result of one exchange.
type inspection struct {
	exchange
	op     *contract.Operation
	result Result
}

func (x exchange) check() Result {
	in := inspection{exchange: x, op: contract.Load().Match(x.request)}
	in.result = Result{Host: showHost(x.request.URL), Method: showName(x.request.Method)}
	if in.op == nil {
		in.explainUnknownRoute()
	} else {
		in.result.Operation = in.op.OperationID
		_, in.result.Path, _ = strings.Cut(in.op.Pattern, " ")
		in.checkCredential()
		in.checkRequest()
		in.checkResponse()
	}
	in.result.Valid = len(in.result.Violations) == 0
	return in.result
}

func (in *inspection) add(part string, event int, found ...contract.Violation) {
	for _, v := range found {
		if len(in.result.Violations) == maxViolations {
			in.leaveUnchecked(fmt.Sprintf("whatever follows the first %d violations", maxViolations))
			return
		}
		in.result.Violations = append(in.result.Violations, Violation{part, event, v.In, showPointer(v.Path), v.Rule, Printable(v.Message)})
	}
}

func (in *inspection) leaveUnchecked(what string) {
	if !slices.Contains(in.result.Unchecked, what) {
		in.result.Unchecked = append(in.result.Unchecked, what)
	}
}

func (in *inspection) explainUnknownRoute() {
	in.result.Path = showPath(in.request.URL.Path)
	v := contract.Violation{In: "path", Rule: "paths", Message: "the contract has no such path"}
	if methods := contract.Load().Methods(in.request); len(methods) > 0 && !slices.Contains(methods, in.request.Method) {
		v.In, v.Message = "method", "this path takes "+strings.Join(methods, " or ")
	} else if len(in.unknown) > 0 {
		v.Message += "; if a variable is part of it, give its value with --var"
	}
	in.add("request", 0, v)
}

// checkCredential asks only that a credential is present, since reviewers mask them before they share a file.
func (in *inspection) checkCredential() {
	var accepted []string
	for _, alternative := range *in.op.Security {
		if len(alternative) == 0 {
			return
		}
		for name := range alternative {
			place, present := in.credential(name)
			if present {
				return
			}
			accepted = append(accepted, name+" ("+place+")")
		}
	}
	switch {
	case len(accepted) == 0:
	case in.sanitized && in.response != nil && in.response.status != http.StatusUnauthorized && in.response.status != http.StatusBadRequest:
		in.leaveUnchecked("the credential, which the export left out and the server did not miss")
	default:
		in.add("request", 0, contract.Violation{In: "security", Rule: "security", Message: "needs " + strings.Join(accepted, " or ")})
	}
}

func (in *inspection) credential(schemeName string) (place string, present bool) {
	r, scheme := in.request, contract.Load().Doc.Components.SecuritySchemes[schemeName].Value
	switch scheme.In {
	case "cookie":
		_, err := r.Cookie(scheme.Name)
		return "cookie " + scheme.Name, err == nil
	case "query":
		return "?" + scheme.Name + "=", r.URL.Query().Get(scheme.Name) != ""
	case "header":
		return "header " + scheme.Name, r.Header.Get(scheme.Name) != ""
	}
	kind, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return "Authorization: Bearer", strings.EqualFold(kind, scheme.Scheme) && token != "" || in.holdsUnknown(kind)
}

func (in *inspection) checkRequest() {
	found := in.op.CheckParameters(in.request)
	var body any
	switch {
	case in.op.RequestBody == nil:
	case in.sent.absent:
		in.leaveUnchecked("the request body, which is not in the file")
	case len(in.sent.body) > in.op.MaxBody():
		found = append(found, contract.Violation{In: "body", Rule: "size", Message: fmt.Sprintf("is larger than the limit of %d MiB", in.op.MaxBody()>>20)})
	default:
		var inBody contract.Violations
		body, inBody = in.op.CheckBody(in.sent.body)
		found = append(found, inBody...)
	}
	for _, name := range in.unknown {
		in.leaveUnchecked("the value of {{" + showName(name) + "}}, which --var can give")
	}
	in.add("request", 0, slices.DeleteFunc(found, func(v contract.Violation) bool { return in.holdsUnknown(in.textAt(v, body)) })...)
}

func (in *inspection) checkResponse() {
	reply := in.response
	if reply == nil {
		return
	}
	in.result.Status = reply.status
	if in.request.Method == http.MethodHead || reply.status == http.StatusNotModified {
		return
	}
	found := in.op.CheckResponse(reply.status, reply.header, reply.body)
	if reply.absent && len(reply.events) == 0 {
		in.leaveUnchecked("the response body, which is not in the file")
		found = slices.DeleteFunc(found, func(v contract.Violation) bool { return v.In == "body" })
	}
	in.add("response", 0, found...)
	if len(found) > 0 && found[0].In != "body" || !strings.HasPrefix(reply.header.Get("Content-Type"), contract.EventStream) {
		return
	}
	for _, data := range reply.events {
		in.checkEvent(data)
	}
	// The reader drops a last event that the capture cut short, as a client would.
	for event, err := range sse.Read(io.MultiReader(bytes.NewReader(reply.body), eventEnd(reply.body)), &sse.ReadConfig{MaxEventSize: len(reply.body) + 8}) {
		if err == nil {
			in.checkEvent(event.Data)
		}
	}
}

// eventEnd restores the blank line after a last event that is whole, which editors trim.
func eventEnd(stream []byte) io.Reader {
	stream = bytes.TrimSpace(stream)
	last := stream[bytes.LastIndexAny(stream, "\r\n")+1:]
	if data, isData := bytes.CutPrefix(last, []byte("data:")); isData && !json.Valid(data) {
		return strings.NewReader("")
	}
	return strings.NewReader("\n\n")
}

func (in *inspection) checkEvent(data string) {
	if data != "" {
		in.result.Events++
		in.add("event", in.result.Events, in.op.CheckEvent([]byte(data))...)
	}
}
