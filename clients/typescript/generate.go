// Package typescript holds no Go code. It lets `go generate` write the TypeScript client's types.
package typescript

//go:generate npm ci --silent --ignore-scripts --prefix ../../.tools/generate
//go:generate ../../.tools/generate/node_modules/.bin/openapi-typescript ../../openapi.yaml --default-non-nullable=false --output src/schema.gen.ts
