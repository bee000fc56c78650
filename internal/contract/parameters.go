package contract

import (
	"net/http"
	"net/url"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
)

var parameterOptions = &openapi3filter.Options{MultiError: true, SkipSettingDefaults: true}

// CheckParameters checks the path, query and headers of a request that was routed to op.
// It drops empty query and header values from r, since forms and some clients send them for "not set".
func (op *Operation) CheckParameters(r *http.Request) (found Violations) {
	input := openapi3filter.RequestValidationInput{Request: r, Options: parameterOptions}
	if r.URL.RawQuery != "" {
		var err error
		if input.QueryParams, err = url.ParseQuery(r.URL.RawQuery); err != nil {
			return Violations{{In: "query", Rule: "syntax", Message: "is not valid URL encoding"}}
		}
	}
	for _, ref := range op.parameters {
		if values := valuesOf(ref.Value, &input); len(values) > 0 || ref.Value.Required {
			found = append(found, checkParameter(ref.Value, values, &input)...)
		}
	}
	return found
}

func valuesOf(p *openapi3.Parameter, input *openapi3filter.RequestValidationInput) (values []string) {
	r := input.Request
	switch p.In {
	case openapi3.ParameterInPath:
		input.PathParams = map[string]string{p.Name: r.PathValue(p.Name)}
		return []string{r.PathValue(p.Name)}
	case openapi3.ParameterInHeader:
		if values = r.Header.Values(p.Name); isUnset(values) {
			r.Header.Del(p.Name)
			return nil
		}
	case openapi3.ParameterInQuery:
		if values = input.QueryParams[p.Name]; isUnset(values) {
			input.QueryParams.Del(p.Name)
			r.URL.RawQuery = input.QueryParams.Encode()
			return nil
		}
	case openapi3.ParameterInCookie:
		if cookie, err := r.Cookie(p.Name); err == nil {
			return []string{cookie.Value}
		}
	}
	return values
}

func isUnset(values []string) bool { return len(values) == 1 && values[0] == "" }

func checkParameter(p *openapi3.Parameter, values []string, input *openapi3filter.RequestValidationInput) Violations {
	at := Violation{In: p.In, Path: []string{p.Name}}
	if len(values) > 1 && !p.Schema.Value.Type.Is(openapi3.TypeArray) {
		at.Rule, at.Message = "type", "is given more than once"
		return Violations{at}
	}
	for _, value := range values {
		if found := checkText(value, at); found != nil {
			return found
		}
	}
	return explain(openapi3filter.ValidateParameter(input.Request.Context(), input, p), at)
}
