package reference

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// Schema is a named schema.
type Schema struct {
	Field
	OneOf   []Type
	Fields  []Field
	Example string
}

// Field is a property, a parameter or a header.
type Field struct {
	Name        string
	In          string // a parameter's place
	Type        Type
	Required    bool
	Description template.HTML
	Rules       []string
}

// Type reads as "array of " and "Agent". Schema says that Name is one of the named schemas.
type Type struct {
	Of, Name string
	Schema   bool
}

func schemaOf(name string, schema *openapi3.Schema) Schema {
	described := Schema{
		Field: fieldOf(name, schema.NewRef(), "", false), Fields: fieldsOf(schema, ""), Example: encode(schema.Example, "  "),
	}
	for _, choice := range schema.OneOf {
		described.OneOf = append(described.OneOf, typeOf(choice))
	}
	return described
}

func typeOf(ref *openapi3.SchemaRef) Type {
	schema := ref.Value
	within := func(words string, inner *openapi3.SchemaRef) Type {
		t := typeOf(inner)
		t.Of = words + t.Of
		return t
	}
	switch {
	case ref.Ref != "":
		return Type{Name: nameOf(ref.Ref), Schema: true}
	case len(schema.AllOf) == 1:
		return typeOf(schema.AllOf[0])
	case schema.Items != nil:
		return within("array of ", schema.Items)
	case schema.AdditionalProperties.Schema != nil:
		return within("map of ", schema.AdditionalProperties.Schema)
	case schema.AllOf != nil:
		return Type{Name: "object"}
	}
	return Type{Name: cmp.Or(schema.Format, strings.Join(schema.Type.Slice(), " or "), "any")}
}

// fieldsOf lists a schema's properties, those that it extends, and those of its objects that have no name to link to.
func fieldsOf(schema *openapi3.Schema, prefix string) (fields []Field) {
	for _, base := range schema.AllOf {
		fields = append(fields, fieldsOf(base.Value, prefix)...)
	}
	for _, name := range asWritten(schema.Properties, originOf) {
		property := schema.Properties[name]
		fields = append(fields, fieldOf(prefix+name, property, "", slices.Contains(schema.Required, name)))
		if items := property.Value.Items; !typeOf(property).Schema && items != nil {
			fields = append(fields, fieldsOf(items.Value, prefix+name+"[].")...)
		} else if !typeOf(property).Schema {
			fields = append(fields, fieldsOf(property.Value, prefix+name+".")...)
		}
	}
	return fields
}

func originOf(ref *openapi3.SchemaRef) *openapi3.Origin { return cmp.Or(ref.Origin, ref.Value.Origin) }

func fieldOf(name string, ref *openapi3.SchemaRef, description string, required bool) Field {
	return Field{
		Name: name, Type: typeOf(ref), Required: required,
		Description: prose(cmp.Or(description, ref.Value.Description)), Rules: rulesOf(ref.Value),
	}
}

func rulesOf(schema *openapi3.Schema) (rules []string) {
	if schema.Enum != nil {
		rules = append(rules, "one of "+strings.ReplaceAll(strings.Trim(encode(schema.Enum, ""), "[]"), ",", ", "))
	}
	rules = slices.Concat(rules,
		span(schema.Min, schema.Max, ""), span(unlessZero(schema.MinLength), schema.MaxLength, " characters"),
		span(unlessZero(schema.MinItems), schema.MaxItems, " items"))
	if schema.Pattern != "" {
		rules = append(rules, "matches "+schema.Pattern)
	}
	if schema.Default != nil {
		rules = append(rules, "default "+encode(schema.Default, ""))
	}
	if schema.Nullable {
		rules = append(rules, "may be null")
	}
	return rules
}

func unlessZero(n uint64) *uint64 {
	if n == 0 {
		return nil
	}
	return &n
}

func span[N uint64 | float64](least, most *N, unit string) []string {
	switch {
	case least != nil && most != nil:
		return []string{fmt.Sprintf("%s to %s%s", encode(least, ""), encode(most, ""), unit)}
	case least != nil:
		return []string{"at least " + encode(least, "") + unit}
	case most != nil:
		return []string{"at most " + encode(most, "") + unit}
	}
	return nil
}

// encode writes a value of the contract as JSON, or nothing for nil.
func encode(value any, indent string) string {
	if value == nil {
		return ""
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) // the loader made it from JSON's types
	return strings.TrimSpace(text.String())
}
