// Package contract checks traffic against openapi.yaml. The server, the tests and `agora validate` share it.
package contract

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"uuid"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/agora/agora/gen/api"
)

// The size limits of a request body: one that the server decodes, and one that it passes on.
const (
	MaxJSONBody   = 1 << 20
	MaxOpaqueBody = 16 << 20
)

// Contract is the loaded openapi.yaml.
type Contract struct {
	Doc        *openapi3.T
	Operations map[string]*Operation // by Pattern
	router     *http.ServeMux
}

// Operation is one method of one path.
type Operation struct {
	*openapi3.Operation
	Pattern string // as net/http spells it: "GET /api/agents/{id}"
	// Opaque marks an operation whose request the server passes on without decoding it by schema.
	Opaque bool
	// parameters are the path's and the operation's own.
	parameters openapi3.Parameters
}

// MaxBody is the size limit of op's request body.
func (op *Operation) MaxBody() int {
	if op.Opaque {
		return MaxOpaqueBody
	}
	return MaxJSONBody
}

// Load returns the contract that is built into the program.
var Load = sync.OnceValue(func() *Contract {
	openapi3.DefineStringFormatValidator("uuid", openapi3.NewCallbackValidator(checkUUID))
	doc, err := openapi3.NewLoader().LoadFromData(api.Spec)
	if err != nil {
		panic(fmt.Errorf("load the embedded contract: %w", err))
	}
	c := &Contract{Doc: doc, Operations: map[string]*Operation{}, router: http.NewServeMux()}
	for path, item := range doc.Paths.Map() {
		for method, operation := range item.Operations() {
			op := &Operation{
				Operation: operation, Pattern: method + " " + path, Opaque: operation.Extensions["x-opaque-body"] == true,
				parameters: slices.Concat(item.Parameters, operation.Parameters),
			}
			c.Operations[op.Pattern] = op
			c.router.HandleFunc(op.Pattern, func(w http.ResponseWriter, _ *http.Request) { w.(*match).op = op })
		}
	}
	return c
})

// Match finds r's operation as the server would, and fills in r's path values. It returns nil if there is none.
func (c *Contract) Match(r *http.Request) *Operation {
	Canonicalize(r.URL)
	var m match
	c.router.ServeHTTP(&m, r)
	return m.op
}

// Methods lists the methods that the contract has for r's path.
func (c *Contract) Methods(r *http.Request) (methods []string) {
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if _, pattern := c.router.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "" {
			methods = append(methods, method)
		}
	}
	return methods
}

// ExampleUUID stands for any UUID.
const ExampleUUID = "6ba7b810-9dad-11d1-80b4-00c04fd430c8"

func checkUUID(text string) error {
	if _, err := uuid.Parse(text); err != nil || len(text) != len(ExampleUUID) {
		return fmt.Errorf("must be a UUID such as %s", ExampleUUID)
	}
	return nil
}

// match takes the router's choice, and discards its refusals and redirects.
type match struct{ op *Operation }

func (*match) Header() http.Header         { return http.Header{} }
func (*match) Write(p []byte) (int, error) { return len(p), nil }
func (*match) WriteHeader(int)             {}
