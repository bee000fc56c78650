package store

//go:generate go tool -modfile=../../.tools/generate/go.mod sqlc generate -f ../../sqlc.yaml
