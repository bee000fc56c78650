package reference

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/contract"
	"github.com/agora/agora/internal/site"
)

func TestEveryOperationHasACommandThatKeepsToTheContract(t *testing.T) {
	checker := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		op := contract.Load().Match(r)
		if !assert.NotNil(t, op, r.URL) {
			return
		}
		assert.Empty(t, op.CheckParameters(r), op.Pattern)
		if body, _ := io.ReadAll(r.Body); op.RequestBody != nil {
			_, violations := op.CheckBody(body)
			assert.Empty(t, violations, op.Pattern)
		}
		_, _ = io.WriteString(w, op.OperationID+"\n")
	}))
	defer checker.Close()
	ref, err := New(api.Spec, site.URL(checker.URL))
	require.NoError(t, err)

	var script, want []string
	for _, group := range ref.Groups {
		for _, op := range group.Operations {
			script, want = append(script, op.Command), append(want, op.ID)
		}
	}
	assert.Len(t, want, len(contract.Load().Operations))
	shell := exec.CommandContext(t.Context(), "sh", "-e")
	shell.Stdin, shell.Env = strings.NewReader(strings.Join(script, "\n")), []string{"PATH=" + os.Getenv("PATH")}
	reached, err := shell.Output()
	require.NoError(t, err)
	assert.Equal(t, want, strings.Fields(string(reached)))
}

func TestFieldsKeepTheirOrderAndShowTheirRules(t *testing.T) {
	ref, err := New([]byte(`
openapi: 3.0.3
info: {title: Test, version: "1"}
paths: {}
components:
  schemas:
    Base: {type: object, properties: {id: {type: string, format: uuid}}}
    Order:
      allOf:
        - $ref: '#/components/schemas/Base'
        - type: object
          required: [size]
          properties:
            size: {type: integer, minimum: 1, maximum: 1000000, default: 5}
            bases: {type: array, maxItems: 3, items: {$ref: '#/components/schemas/Base'}}
            lines: {type: array, items: {type: object, properties: {kind: {type: string, enum: [a, b], nullable: true}}}}
`), "")
	require.NoError(t, err)
	assert.Equal(t, []Field{
		{Name: "id", Type: Type{Name: "uuid"}},
		{Name: "size", Type: Type{Name: "integer"}, Required: true, Rules: []string{"1 to 1000000", "default 5"}},
		{Name: "bases", Type: Type{Of: "array of ", Name: "Base", Schema: true}, Rules: []string{"at most 3 items"}},
		{Name: "lines", Type: Type{Of: "array of ", Name: "object"}},
		{Name: "lines[].kind", Type: Type{Name: "string"}, Rules: []string{`one of "a", "b"`, "may be null"}},
	}, ref.Schemas[1].Fields)
}
