// Package docs carries the manual in the binary, for the chat's guide.
package docs

import "embed"

// Pages holds the pages of the guide, the reference and the notes for contributors. No two share a file name.
//
//go:embed */*.md
var Pages embed.FS
