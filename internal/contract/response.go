package contract

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"

	"github.com/getkin/kin-openapi/openapi3"
)

// EventStream is the media type of Server-Sent Events.
const EventStream = "text/event-stream"

// CheckResponse checks a reply to op. The body of an event stream is left to CheckEvent.
func (op *Operation) CheckResponse(status int, header http.Header, body []byte) Violations {
	declared := op.Responses.Status(status)
	if status >= http.StatusBadRequest {
		declared = cmp.Or(declared, op.Responses.Default())
	}
	if declared == nil {
		return Violations{{In: "status", Rule: "responses", Message: fmt.Sprintf("%d is not a declared status", status)}}
	}
	response := declared.Value
	for name, h := range response.Headers {
		if h.Value.Required && header.Get(name) == "" {
			return Violations{{In: "header", Path: []string{name}, Rule: "required", Message: "is required"}}
		}
	}
	if len(response.Content) == 0 {
		if len(body) > 0 {
			return Violations{{In: "body", Rule: "content", Message: "must be empty"}}
		}
		return nil
	}
	mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	content := response.Content.Get(mediaType)
	if content == nil {
		return Violations{{In: "header", Path: []string{"Content-Type"}, Rule: "content", Message: "is not a declared media type"}}
	}
	if mediaType != jsonType || content.Schema == nil {
		return nil
	}
	return checkJSON(body, content.Schema.Value)
}

// CheckEvent checks the data of one event in op's stream. The contract gives the stream the schema of one event.
func (op *Operation) CheckEvent(data []byte) Violations {
	if ok := op.Responses.Status(http.StatusOK); ok != nil {
		if content := ok.Value.Content[EventStream]; content != nil {
			return checkJSON(data, content.Schema.Value)
		}
	}
	return Violations{{In: "body", Rule: "content", Message: "this operation has no event stream"}}
}

func checkJSON(data []byte, schema *openapi3.Schema) Violations {
	value, found := decode(data)
	if found != nil {
		return found
	}
	return checkSchema(value, len(data), schema, openapi3.VisitAsResponse())
}
