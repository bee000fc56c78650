package contract_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/contract"
)

func TestEmbeddedContractIsCurrent(t *testing.T) {
	written, err := os.ReadFile("../../openapi.yaml")
	require.NoError(t, err)
	require.True(t, slices.Equal(written, api.Spec), "run go generate ./...")
}

// Most generators' parsers follow libyaml, which is stricter than the server's about bare text in {…}.
func TestContractIsPortableYAML(t *testing.T) {
	var root yaml.Node
	require.NoError(t, yaml.Unmarshal(api.Spec, &root), "quote the text on the next line")
	var visit func(*yaml.Node)
	visit = func(node *yaml.Node) {
		if node.Tag == "!!null" && node.Value == "" {
			t.Errorf("line %d has a key with no value: quote text that holds a comma", node.Line)
		}
		for _, child := range node.Content {
			visit(child)
		}
	}
	visit(&root)
}

// Validate also holds every example and default to its schema.
func TestContractAndItsExamplesAreValid(t *testing.T) {
	require.NoError(t, contract.Load().Doc.Validate(t.Context(), openapi3.EnableExamplesValidation(), openapi3.EnableSchemaFormatValidation()))
}

func TestEveryOperationIsDescribed(t *testing.T) {
	doc := contract.Load().Doc
	eachOperation(t, func(op *contract.Operation, want requirement) {
		want(op.OperationID != "" && op.Summary != "", "an id and a summary")
		want(len(op.Tags) == 1 && doc.Tags.Get(op.Tags[0]) != nil, "one of the listed tags")
		want(op.Security != nil, "security")
		want(op.Responses.Default() != nil, "a default response")
		want(slices.ContainsFunc(op.Responses.Keys(), func(status string) bool { return status[0] == '4' }), "a 4xx response")
		for _, alternative := range *op.Security {
			want(len(alternative) <= 1, "at most one scheme in each alternative, as the guard assumes")
			for scheme := range alternative {
				want(doc.Components.SecuritySchemes[scheme] != nil, "a definition of "+scheme)
			}
		}
		for _, p := range parameters(op) {
			want(p.Description != "", "a description of parameter "+p.Name)
		}
	})
}

func TestEveryOperationHasExamples(t *testing.T) {
	eachOperation(t, func(op *contract.Operation, want requirement) {
		for _, p := range parameters(op) {
			want(p.Example != nil || hasExample(p.Schema.Value), "an example of parameter "+p.Name)
		}
		bodies := map[string]openapi3.Content{}
		if op.RequestBody != nil {
			bodies["its request"] = op.RequestBody.Value.Content
		}
		for status, response := range op.Responses.Map() {
			bodies["response "+status] = response.Value.Content
		}
		for name, content := range bodies {
			for _, mediaType := range []string{"application/json", contract.EventStream} {
				if m := content[mediaType]; m != nil {
					want(m.Example != nil || len(m.Examples) > 0 || hasExample(m.Schema.Value), "an example of "+name)
				}
			}
		}
	})
}

func TestEveryRequestFieldHasALimit(t *testing.T) {
	eachOperation(t, func(op *contract.Operation, want requirement) {
		for _, p := range parameters(op) {
			requireLimits(want, "parameter "+p.Name, p.Schema.Value)
		}
		if op.RequestBody != nil && !op.Opaque {
			requireLimits(want, "body", op.RequestBody.Value.Content["application/json"].Schema.Value)
		}
	})
}

type requirement func(holds bool, what string)

func eachOperation(t *testing.T, check func(*contract.Operation, requirement)) {
	operations := contract.Load().Operations
	for _, pattern := range slices.Sorted(maps.Keys(operations)) {
		check(operations[pattern], func(holds bool, what string) {
			if !holds {
				t.Errorf("%s needs %s", pattern, what)
			}
		})
	}
}

func parameters(op *contract.Operation) (all []*openapi3.Parameter) {
	_, path, _ := strings.Cut(op.Pattern, " ")
	for _, ref := range slices.Concat(contract.Load().Doc.Paths.Value(path).Parameters, op.Parameters) {
		all = append(all, ref.Value)
	}
	return all
}

// hasExample reports whether a schema has an example, or one can be put together from its parts.
func hasExample(s *openapi3.Schema) bool {
	has := func(ref *openapi3.SchemaRef) bool { return ref != nil && hasExample(ref.Value) }
	return s.Example != nil || len(s.Enum) > 0 || has(s.Items) || has(s.AdditionalProperties.Schema) ||
		slices.ContainsFunc(slices.Concat(s.AllOf, s.OneOf, s.AnyOf), has) ||
		slices.ContainsFunc(slices.Collect(maps.Values(s.Properties)), func(p *openapi3.SchemaRef) bool { return len(p.Value.Enum) == 0 && has(p) })
}

// requireLimits leaves free-form objects to the limit on the whole body.
func requireLimits(want requirement, at string, s *openapi3.Schema) {
	switch {
	case len(s.Enum) > 0:
	case s.Type.Is(openapi3.TypeString):
		want(s.MaxLength != nil || s.Format == "uuid" || s.Format == "date-time", "maxLength on "+at)
	case s.Type.Is(openapi3.TypeInteger):
		want(s.Min != nil && s.Max != nil || s.Format != "", "minimum and maximum, or a format, on "+at)
	case s.Type.Is(openapi3.TypeArray):
		want(s.MaxItems != nil, "maxItems on "+at)
		requireLimits(want, at+"[]", s.Items.Value)
	}
	for name, property := range s.Properties {
		requireLimits(want, at+"."+name, property.Value)
	}
	for _, part := range slices.Concat(s.AllOf, s.OneOf, s.AnyOf) {
		requireLimits(want, at, part.Value)
	}
}
