// Package migrations holds the schema, as forward-only goose migrations.
package migrations

import "embed"

// Files are the migrations, applied in order when Agora starts.
//
//go:embed *.sql
var Files embed.FS
