// Package typescript holds no Go code. It lets `go generate` write the TypeScript client's types.
package typescript

//go:generate npm ci --silent --ignore-scripts
//go:generate npm run --silent generate
