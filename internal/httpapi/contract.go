package httpapi

import (
	"bytes"
	"context"
	"net/http"
	"sync"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/contract"
	"github.com/agora/agora/internal/site"
)

// ContractHandlers serves the contract itself.
type ContractHandlers struct {
	contractYAML []byte
	contractJSON func() ([]byte, error)
}

// NewContractHandlers serves a contract that names public as its server.
func NewContractHandlers(public site.URL) ContractHandlers {
	return ContractHandlers{
		contractYAML: contract.YAML(string(public)),
		contractJSON: sync.OnceValues(func() ([]byte, error) { return contract.JSON(string(public)) }),
	}
}

func (h ContractHandlers) GetContractYAML(context.Context, api.GetContractYAMLRequestObject) (api.GetContractYAMLResponseObject, error) {
	return api.GetContractYAML200ApplicationYamlResponse{Body: bytes.NewReader(h.contractYAML), ContentLength: int64(len(h.contractYAML))}, nil
}

func (h ContractHandlers) GetContractJSON(context.Context, api.GetContractJSONRequestObject) (api.GetContractJSONResponseObject, error) {
	document, err := h.contractJSON()
	return encodedContract(document), err
}

// encodedContract spares the generated response's encoding of the whole contract for each request.
type encodedContract []byte

func (document encodedContract) VisitGetContractJSONResponse(w http.ResponseWriter) error {
	w.Header().Set("Content-Type", "application/json")
	_, err := w.Write(document)
	return err
}
