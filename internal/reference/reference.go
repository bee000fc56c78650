// Package reference arranges the contract for people to read, in the order in which it was written.
package reference

import (
	"cmp"
	"html/template"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/agora/agora/internal/markdown"
	"github.com/agora/agora/internal/site"
)

// Reference is the whole contract.
type Reference struct {
	Version     string
	Description template.HTML
	Credentials []Credential
	Groups      []*Group
	Schemas     []Schema
}

// Credential is a security scheme.
type Credential struct {
	Name, SentAs string
	Description  template.HTML
}

// Group is the operations of one tag.
type Group struct {
	Name, Slug, Description string
	Operations              []Operation
}

// New arranges a contract, with examples that call the server at public.
func New(contract []byte, public site.URL) (*Reference, error) {
	loader := openapi3.NewLoader()
	loader.IncludeOrigin = true
	doc, err := loader.LoadFromData(contract)
	if err != nil {
		return nil, err
	}
	ref := &Reference{Version: doc.Info.Version, Description: prose(doc.Info.Description)}
	for _, name := range slices.Sorted(maps.Keys(doc.Components.SecuritySchemes)) {
		scheme := doc.Components.SecuritySchemes[name].Value
		ref.Credentials = append(ref.Credentials, Credential{name, sentAs(scheme), prose(scheme.Description)})
	}
	byTag := map[string][]Operation{}
	for _, path := range asWritten(doc.Paths.Map(), func(item *openapi3.PathItem) *openapi3.Origin { return item.Origin }) {
		item := doc.Paths.Value(path)
		for _, method := range asWritten(item.Operations(), func(op *openapi3.Operation) *openapi3.Origin { return op.Origin }) {
			op := item.GetOperation(method)
			byTag[op.Tags[0]] = append(byTag[op.Tags[0]], describe(method, path, op, slices.Concat(item.Parameters, op.Parameters), public))
		}
	}
	for _, tag := range doc.Tags {
		if operations := byTag[tag.Name]; operations != nil {
			ref.Groups = append(ref.Groups, &Group{tag.Name, markdown.Anchor(tag.Name), tag.Description, operations})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(doc.Components.Schemas)) {
		ref.Schemas = append(ref.Schemas, schemaOf(name, doc.Components.Schemas[name].Value))
	}
	return ref, nil
}

func sentAs(scheme *openapi3.SecurityScheme) string {
	if scheme.Type == "http" {
		return "Authorization: Bearer …"
	}
	return scheme.In + " " + scheme.Name
}

// asWritten lists the keys of a mapping in the order of the document.
func asWritten[T any](mapping map[string]T, origin func(T) *openapi3.Origin) []string {
	return slices.SortedFunc(maps.Keys(mapping), func(a, b string) int {
		first, second := origin(mapping[a]).Key, origin(mapping[b]).Key
		return cmp.Or(cmp.Compare(first.Line, second.Line), cmp.Compare(first.Column, second.Column))
	})
}

func prose(description string) template.HTML {
	return markdown.Parse([]byte(description), func(address string) string { return address }).HTML
}

// nameOf is the last part of a $ref.
func nameOf(ref string) string { return ref[strings.LastIndex(ref, "/")+1:] }
