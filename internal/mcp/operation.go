package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/contract"
	"github.com/agora/agora/internal/fault"
)

const inBody = "body"

// field is where an argument goes in a request.
type field struct{ in, name string }

// request is an operation of the contract, with a place for each argument of its tool.
type request struct {
	method, path string
	hasBody      bool
	fields       map[string]field
}

// operation makes a tool of an operation of the contract, which gives the arguments their types, limits and descriptions.
// Each of args names a parameter or a field of the body, as "limit", or renames one, as "agent=id".
// It panics if the contract lacks any of them.
func operation(name, pattern string, does effect, description string, args ...string) tool {
	op := contract.Load().Operations[pattern]
	if op == nil {
		panic("mcp: the contract has no " + pattern)
	}
	method, path, _ := strings.Cut(pattern, " ")
	r := request{method: method, path: path, hasBody: op.RequestBody != nil, fields: map[string]field{}}
	input := openapi3.NewObjectSchema()
	for _, arg := range args {
		argument, renamed, _ := strings.Cut(arg, "=")
		at, schema, required := find(op, path, cmp.Or(renamed, argument))
		r.fields[argument] = at
		input.WithProperty(argument, schema)
		if required {
			input.Required = append(input.Required, argument)
		}
	}
	return newTool(name, does, description, input, r.send)
}

func find(op *contract.Operation, path, name string) (at field, schema *openapi3.Schema, required bool) {
	for _, ref := range slices.Concat(contract.Load().Doc.Paths.Value(path).Parameters, op.Parameters) {
		if p := ref.Value; p.Name == name {
			schema = plain(p.Schema.Value)
			schema.Description = p.Description
			return field{p.In, name}, schema, p.Required
		}
	}
	if op.RequestBody != nil {
		body := op.RequestBody.Value.Content["application/json"].Schema.Value
		if property := body.Properties[name]; property != nil {
			return field{inBody, name}, plain(property.Value), slices.Contains(body.Required, name)
		}
	}
	panic(fmt.Sprintf("mcp: %s takes no %s", op.Pattern, name))
}

func (r request) send(ctx context.Context, client *agora.Client, args arguments) (any, error) {
	path, query, body := r.path, url.Values{}, map[string]any{}
	for argument, value := range args {
		switch at, text := r.fields[argument], fmt.Sprint(value); at.in {
		case openapi3.ParameterInPath:
			if strings.Trim(text, ".") == "" { // it would name another route
				return nil, fault.Field(argument, "is not a name or an id")
			}
			path = strings.Replace(path, "{"+at.name+"}", url.PathEscape(text), 1)
		case openapi3.ParameterInQuery:
			query.Set(at.name, text)
		default:
			body[at.name] = value
		}
	}
	var content bytes.Buffer
	if r.hasBody {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return nil, err
		}
	}
	// The embedded client's transport turns a refusal into an error.
	raw := client.ClientInterface.(*agora.RawClient)
	outgoing, err := http.NewRequestWithContext(ctx, r.method, strings.TrimSuffix(raw.Server, "/")+path+"?"+query.Encode(), &content)
	if err != nil {
		return nil, err
	}
	response, err := raw.Client.Do(outgoing)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusNoContent {
		return map[string]bool{"ok": true}, nil
	}
	reply, err := io.ReadAll(response.Body)
	return json.RawMessage(reply), err
}
