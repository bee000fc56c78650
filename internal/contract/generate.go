package contract

//go:generate cp ../../openapi.yaml ../../gen/api/openapi.yaml
//go:generate go tool -modfile=../../.tools/generate/go.mod oapi-codegen -config codegen/server.yaml ../../openapi.yaml
//go:generate go tool -modfile=../../.tools/generate/go.mod oapi-codegen -config codegen/client.yaml ../../openapi.yaml
//go:generate go tool -modfile=../../.tools/generate/go.mod oapi-codegen -config codegen/methods.yaml ../../openapi.yaml
