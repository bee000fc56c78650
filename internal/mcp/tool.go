package mcp

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	agora "github.com/agora/agora/clients/go"
	"github.com/agora/agora/internal/contract"
	"github.com/agora/agora/internal/fault"
)

// arguments have passed their tool's schema.
type arguments map[string]any

func (a arguments) text(name string) string {
	text, _ := a[name].(string)
	return text
}

type action func(ctx context.Context, client *agora.Client, args arguments) (any, error)

type tool struct {
	*sdk.Tool
	input *openapi3.Schema
	act   action
}

// effect tells a host whether to ask its user before a call.
type effect int

const (
	reads effect = iota
	adds
	removes
)

func newTool(name string, does effect, description string, input *openapi3.Schema, act action) tool {
	// Some models' hosts refuse a schema without properties, which openapi3 would leave out when there are none.
	schema := map[string]any{"type": "object", "properties": input.Properties, "required": append([]string{}, input.Required...), "additionalProperties": false}
	return tool{input: input, act: act, Tool: &sdk.Tool{
		Name: name, Description: description, InputSchema: schema,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: does == reads, DestructiveHint: new(does == removes)},
	}}
}

// Some hosts hold every number as a float, and send 5 as 5.0.
var wholeNumber = regexp.MustCompile(`^(-?\d+)\.0+$`)

func (t tool) run(ctx context.Context, client *agora.Client, raw json.RawMessage) (any, error) {
	var given map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return nil, fault.Field("arguments", "must be an object")
	}
	present := map[string]json.RawMessage{}
	for name, value := range given {
		if t.input.Properties[name] == nil {
			names := slices.Sorted(maps.Keys(t.input.Properties))
			return nil, fault.Field(name, "is not an argument of %s", t.Name).WithHint("Its arguments are [%s].", strings.Join(names, ", "))
		}
		// Models fill in the arguments that they mean to leave out.
		if blank := string(value) == "null" || string(value) == `""` && !slices.Contains(t.input.Required, name); !blank {
			present[name] = wholeNumber.ReplaceAll(value, []byte("$1"))
		}
	}
	encoded, err := json.Marshal(present)
	if err != nil {
		return nil, err
	}
	check := contract.Operation{Operation: &openapi3.Operation{
		RequestBody: &openapi3.RequestBodyRef{Value: openapi3.NewRequestBody().WithJSONSchema(t.input)},
	}}
	args, violations := check.CheckBody(encoded)
	if violations != nil {
		return nil, violations.Fault()
	}
	return t.act(ctx, client, args.(map[string]any))
}

// plain copies a schema of the contract as JSON Schema that every model's host reads: no references and no extensions.
func plain(s *openapi3.Schema) *openapi3.Schema {
	out := &openapi3.Schema{
		Type: s.Type, Description: s.Description, Enum: s.Enum, Default: s.Default, Required: s.Required,
		Min: s.Min, Max: s.Max, MinLength: s.MinLength, MaxLength: s.MaxLength, MaxItems: s.MaxItems, Pattern: s.Pattern,
	}
	if s.Format == "uuid" {
		out.Format = s.Format
	}
	if s.Items != nil {
		out.WithItems(plain(s.Items.Value))
	}
	for name, property := range s.Properties {
		out.WithProperty(name, plain(property.Value))
	}
	return out
}
