package reference

import (
	"html/template"
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/agora/agora/internal/site"
)

// Operation is one method of one path.
type Operation struct {
	ID, Method, Path, Summary string
	Description               template.HTML
	Credentials               []string // any one of them will do
	Open                      bool     // it also works with none
	Parameters                []Field
	Request                   []Body
	Command                   string
	Successes, Failures       []Response
}

// Body is a request's or a response's content in one media type.
type Body struct {
	MediaType string
	Type      Type
	Fields    []Field
	Example   string
}

// Response is one outcome of an operation.
type Response struct {
	Status      string
	Description template.HTML
	Headers     []Field
	Bodies      []Body
}

func describe(method, path string, op *openapi3.Operation, parameters openapi3.Parameters, public site.URL) Operation {
	o := Operation{
		ID: op.OperationID, Method: method, Path: path, Summary: op.Summary, Description: prose(op.Description), Open: len(*op.Security) == 0,
	}
	for _, alternative := range *op.Security {
		o.Credentials = slices.AppendSeq(o.Credentials, maps.Keys(alternative))
		o.Open = o.Open || len(alternative) == 0
	}
	for _, parameter := range parameters {
		o.Parameters = append(o.Parameters, parameterOf(parameter.Value.Name, parameter.Value))
	}
	if op.RequestBody != nil {
		o.Request = bodiesOf(op.RequestBody.Value.Content)
	}
	for _, status := range slices.Sorted(maps.Keys(op.Responses.Map())) {
		if response := responseOf(status, op.Responses.Value(status).Value); status < "400" {
			o.Successes = append(o.Successes, response)
		} else {
			o.Failures = append(o.Failures, response)
		}
	}
	o.Command = command(o, parameters, public)
	return o
}

func parameterOf(name string, parameter *openapi3.Parameter) Field {
	field := fieldOf(name, parameter.Schema, parameter.Description, parameter.Required)
	field.In = parameter.In
	return field
}

func responseOf(status string, response *openapi3.Response) Response {
	r := Response{Status: status, Description: prose(*response.Description), Bodies: bodiesOf(response.Content)}
	for _, name := range slices.Sorted(maps.Keys(response.Headers)) {
		r.Headers = append(r.Headers, parameterOf(name, &response.Headers[name].Value.Parameter))
	}
	return r
}

func bodiesOf(content openapi3.Content) (bodies []Body) {
	for _, mediaType := range slices.Sorted(maps.Keys(content)) {
		media, body := content[mediaType], Body{MediaType: mediaType}
		example := media.Example
		if names := slices.Sorted(maps.Keys(media.Examples)); names != nil {
			example = media.Examples[names[0]].Value.Value
		}
		if media.Schema != nil {
			body.Type, body.Fields = typeOf(media.Schema), fieldsOf(media.Schema.Value, "")
			if example == nil {
				example = media.Schema.Value.Example
			}
		}
		body.Example = encode(example, "  ")
		bodies = append(bodies, body)
	}
	return bodies
}
