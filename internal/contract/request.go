package contract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
)

const jsonType = "application/json"

// Credentials are checked by the server's guard, and bodies by CheckBody.
var parametersOnly = &openapi3filter.Options{
	MultiError: true, SkipSettingDefaults: true, ExcludeRequestBody: true,
	AuthenticationFunc: openapi3filter.NoopAuthenticationFunc,
}

// CheckParameters checks the path, query and headers of a request that was routed to op.
// It drops empty query values from r, since forms and some clients send them for "not set".
func (op *Operation) CheckParameters(r *http.Request) Violations {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return Violations{{In: "query", Rule: "syntax", Message: "is not valid URL encoding"}}
	}
	var found Violations
	pathValues := map[string]string{}
	for _, ref := range slices.Concat(op.route.PathItem.Parameters, op.Parameters) {
		p := ref.Value
		values := query[p.Name]
		switch p.In {
		case openapi3.ParameterInPath:
			pathValues[p.Name] = r.PathValue(p.Name)
			values = []string{pathValues[p.Name]}
		case openapi3.ParameterInHeader:
			values = r.Header.Values(p.Name)
		case openapi3.ParameterInQuery:
			if len(values) == 1 && values[0] == "" {
				query.Del(p.Name)
				r.URL.RawQuery = query.Encode()
			}
		}
		at := Violation{In: p.In, Path: []string{p.Name}}
		if len(values) > 1 && !p.Schema.Value.Type.Is(openapi3.TypeArray) {
			at.Rule, at.Message = "type", "is given more than once"
			found = append(found, at)
		}
		for _, value := range values {
			found = append(found, checkText(value, at)...)
		}
	}
	if len(found) > 0 {
		return found
	}
	return explain(openapi3filter.ValidateRequest(r.Context(), &openapi3filter.RequestValidationInput{
		Request: r, PathParams: pathValues, QueryParams: query, Route: op.route, Options: parametersOnly,
	}), Violation{})
}

// CheckBody checks a request body, and returns its decoded value, or nil for none. The body is read as
// JSON whatever its Content-Type, so that a bare `curl -d` works.
func (op *Operation) CheckBody(body []byte) (any, Violations) {
	if op.RequestBody == nil {
		return nil, nil
	}
	body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	if len(bytes.TrimSpace(body)) == 0 {
		if op.RequestBody.Value.Required {
			return nil, Violations{{In: "body", Rule: "required", Message: "a JSON body is required"}}
		}
		return nil, nil
	}
	value, found := decode(body)
	if found != nil {
		return nil, found
	}
	schema := op.RequestBody.Value.Content[jsonType].Schema.Value
	if !op.Opaque {
		found = checkStrings(value, schema, nil)
	}
	if found == nil {
		found = checkSchema(value, schema, openapi3.VisitAsRequest())
	}
	return value, found
}

// CheckValue holds a Go value to a named schema, for transports that do not receive it as a JSON body.
func (c *Contract) CheckValue(schemaName string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	op := Operation{Operation: &openapi3.Operation{RequestBody: &openapi3.RequestBodyRef{
		Value: openapi3.NewRequestBody().WithJSONSchemaRef(c.Doc.Components.Schemas[schemaName]),
	}}}
	_, found := op.CheckBody(encoded)
	return found.Fault()
}

func decode(body []byte) (any, Violations) {
	malformed := func(message string) Violations { return Violations{{In: "body", Rule: "syntax", Message: message}} }
	if !utf8.Valid(body) {
		return nil, malformed("is not UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, malformed(fmt.Sprintf("is not valid JSON: %v, at byte %d", syntax, syntax.Offset))
	}
	if err != nil {
		return nil, malformed("is not valid JSON: it ends too early")
	}
	if len(bytes.TrimSpace(body[decoder.InputOffset():])) > 0 {
		return nil, malformed("is not valid JSON: more follows the first value")
	}
	return value, nil
}

// checkSchema looks for all violations only once there is one, since that walk is slower.
func checkSchema(value any, schema *openapi3.Schema, as openapi3.SchemaValidationOption) Violations {
	if schema.VisitJSON(value, as, openapi3.FailFast()) == nil {
		return nil
	}
	return explain(schema.VisitJSON(value, as, openapi3.MultiErrors()), Violation{In: "body"})
}

// checkStrings finds what a schema cannot: a NUL, which PostgreSQL cannot store, and a field in the
// wrong case, which the schema would ignore and Go's decoder would accept. schema may be nil.
func checkStrings(value any, schema *openapi3.Schema, path []string) Violations {
	switch v := value.(type) {
	case string:
		return checkText(v, Violation{In: "body", Path: path})
	case []any:
		var items *openapi3.Schema
		if schema != nil && schema.Items != nil {
			items = schema.Items.Value
		}
		for i, item := range v {
			if found := checkStrings(item, items, append(path, strconv.Itoa(i))); found != nil {
				return found
			}
		}
	case map[string]any:
		for key, member := range v {
			if found := checkText(key, Violation{In: "body", Path: path}); found != nil {
				return found
			}
			name, memberSchema := property(schema, key)
			if name != key {
				return Violations{{In: "body", Path: append(path, key), Rule: "properties", Message: fmt.Sprintf("must be spelled %q", name)}}
			}
			if found := checkStrings(member, memberSchema, append(path, key)); found != nil {
				return found
			}
		}
	}
	return nil
}

// property finds the declared property that key spells in any case, or returns key and no schema.
func property(schema *openapi3.Schema, key string) (string, *openapi3.Schema) {
	if schema == nil {
		return key, nil
	}
	if exact, ok := schema.Properties[key]; ok {
		return key, exact.Value
	}
	for name, declared := range schema.Properties {
		if strings.EqualFold(name, key) {
			return name, declared.Value
		}
	}
	for _, part := range schema.AllOf {
		if name, declared := property(part.Value, key); declared != nil {
			return name, declared
		}
	}
	if schema.AdditionalProperties.Schema != nil {
		return key, schema.AdditionalProperties.Schema.Value
	}
	return key, nil
}

func checkText(text string, at Violation) Violations {
	switch {
	case strings.ContainsRune(text, 0):
		at.Message = "must not contain a NUL character"
	case !utf8.ValidString(text):
		at.Message = "is not UTF-8"
	default:
		return nil
	}
	at.Rule = "text"
	return Violations{at}
}
