package contract

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/fault"
)

const maxViolations = 20

// Violation is one way in which a message breaks the contract. It never quotes a value, which could be a secret.
type Violation struct {
	In      string   // body, path, query, header or status
	Path    []string // the parameter's name, or the way into the body
	Rule    string   // the schema keyword, such as maxLength
	Message string
}

// Violations is the error of a failed check.
type Violations []Violation

func (vs Violations) Error() string {
	lines := make([]string, len(vs))
	for i, v := range vs {
		lines[i] = v.Field() + ": " + v.Message
	}
	return strings.Join(lines, "; ")
}

// Field names the place of the violation, as error replies do.
func (v Violation) Field() string { return cmp.Or(strings.Join(v.Path, "."), v.In) }

// Fault is the reply to a request with these violations, or nil if there are none.
func (vs Violations) Fault() error {
	if len(vs) == 0 {
		return nil
	}
	fields := make([]api.FieldError, min(len(vs), maxViolations))
	for i := range fields {
		fields[i] = api.FieldError{Field: vs[i].Field(), Message: vs[i].Message}
	}
	return fault.Fields(fields...)
}

// explain flattens one of kin-openapi's error trees.
func explain(err error, at Violation) (found Violations) {
	switch e := err.(type) { //nolint:errorlint // each level of the tree adds to the place, so none may be skipped
	case nil:
		return nil
	case openapi3.MultiError:
		for _, one := range e {
			found = append(found, explain(one, at)...)
		}
		return found
	case *openapi3filter.RequestError:
		if e.Parameter != nil {
			at.In, at.Path = e.Parameter.In, []string{e.Parameter.Name}
			if _, unparsed := errors.AsType[*openapi3filter.ParseError](e.Err); unparsed && e.Parameter.Schema != nil {
				at.Rule, at.Message = "type", "value must be of type "+strings.Join(e.Parameter.Schema.Value.Type.Slice(), " or ")
				return Violations{at}
			}
		}
		return explain(cmp.Or(e.Err, errors.New(e.Reason)), at)
	case *openapi3.SchemaError:
		return explainSchema(e, at)
	}
	if inner, ok := errors.AsType[openapi3.MultiError](err); ok {
		return explain(inner, at)
	}
	if inner, ok := errors.AsType[*openapi3.SchemaError](err); ok {
		return explain(inner, at)
	}
	at.Message = err.Error()
	if errors.Is(err, openapi3filter.ErrInvalidRequired) {
		at.Rule = "required"
	}
	return Violations{at}
}

func explainSchema(e *openapi3.SchemaError, at Violation) Violations {
	// The error inside a combination is the useful one, when a single schema applied.
	if e.Origin != nil && (e.SchemaField == "allOf" || e.SchemaField == "oneOf" && e.Schema.Discriminator != nil) {
		if e.SchemaField == "allOf" {
			at.Path = append(at.Path[:len(at.Path):len(at.Path)], e.JSONPointer()...)
		}
		return explain(e.Origin, at)
	}
	at.Path = append(at.Path[:len(at.Path):len(at.Path)], e.JSONPointer()...)
	at.Rule, at.Message = e.SchemaField, e.Reason
	switch e.SchemaField {
	case "required":
		at.Message = "is required"
	case "maxLength":
		at.Message = fmt.Sprintf("must be at most %d characters", *e.Schema.MaxLength)
	case "minLength":
		at.Message = fmt.Sprintf("must be at least %d characters", e.Schema.MinLength)
		if e.Schema.MinLength == 1 {
			at.Message = "must not be empty"
		}
	case "properties": // the reason quotes the unknown name
		at.Message = "has a field that is not allowed"
	}
	return Violations{at}
}
