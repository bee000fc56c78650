package contract

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/getkin/kin-openapi/openapi3"
)

const jsonType = "application/json"

// Listing every violation of a larger body could cost far more than reading it.
const maxExplainedInFull = 32 << 10

// MaxDepth is how deep a body may nest. What is stored is sent on inside other JSON, and parsers have limits of their own.
const MaxDepth = 64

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
		found = checkStrings(value, schema, make([]string, 0, 8))
	}
	return value, append(found, checkSchema(value, len(body), schema, openapi3.VisitAsRequest())...)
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

// checkSchema looks for all violations only once there is one, since that walk is slower.
func checkSchema(value any, size int, schema *openapi3.Schema, as openapi3.SchemaValidationOption) Violations {
	if schema.VisitJSON(value, as, openapi3.FailFast()) == nil {
		return nil
	}
	options := []openapi3.SchemaValidationOption{as, openapi3.DisableSchemaErrorDetails()}
	if size <= maxExplainedInFull {
		options = append(options, openapi3.MultiErrors())
	}
	return explain(schema.VisitJSON(value, options...), Violation{In: "body"})
}

// checkStrings finds what a schema cannot: deep nesting, a NUL, which PostgreSQL cannot store, and a field in the
// wrong case, which the schema would ignore and Go's decoder would accept. schema may be nil.
func checkStrings(value any, schema *openapi3.Schema, path []string) Violations {
	if len(path) > MaxDepth {
		return Violations{{In: "body", Path: path[:1], Rule: "depth", Message: fmt.Sprintf("is nested deeper than the limit of %d levels", MaxDepth)}}
	}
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
