package e2e

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agora/agora/internal/apitest"
	"github.com/agora/agora/internal/app"
	"github.com/agora/agora/internal/contract"
)

func TestToolsServedContractNamesThePublicURL(t *testing.T) {
	t.Parallel()
	server := apitest.Start(t, func(c *app.Config) { c.PublicURL = "https://agora.example.com" })
	asYAML := apitest.Must(server.Client("").GetContractYAMLWithResponse(t.Context()))
	asJSON := apitest.Must(server.Client("").GetContractJSONWithResponse(t.Context()))
	require.Equal(t, http.StatusOK, asYAML.StatusCode())
	assert.Equal(t, "*", asJSON.HTTPResponse.Header.Get("Access-Control-Allow-Origin"))

	var documents []string
	for _, served := range [][]byte{asYAML.Body, asJSON.Body} {
		doc, err := openapi3.NewLoader().LoadFromData(served)
		require.NoError(t, err)
		require.Len(t, doc.Servers, 1)
		assert.Equal(t, "https://agora.example.com", doc.Servers[0].URL)
		assert.Equal(t, contract.Load().Doc.Paths.Len(), doc.Paths.Len())
		documents = append(documents, string(apitest.Must(json.Marshal(doc))))
	}
	assert.True(t, documents[0] == documents[1], "the two forms differ")
}
