// Package docs holds the manual, which the server publishes.
package docs

import "embed"

// Pages holds one Markdown file for each page.
//
//go:embed *.md
var Pages embed.FS
