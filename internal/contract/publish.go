package contract

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/agora/agora/gen/api"
)

const serversPrefix = "\nservers:\n  - url: "

// YAML is the contract as it was written, but that it names the server at url.
func YAML(url string) []byte {
	return bytes.Replace(api.Spec, []byte(serversPrefix+"/\n"), []byte(serversPrefix+strconv.Quote(url)+"\n"), 1)
}

// JSON is the same document as YAML(url).
func JSON(url string) ([]byte, error) {
	doc := *Load().Doc
	server := *doc.Servers[0]
	server.URL = url
	doc.Servers = append(doc.Servers[:0:0], &server)
	return json.MarshalIndent(&doc, "", "  ")
}
