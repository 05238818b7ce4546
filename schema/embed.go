// Package schema holds the CUE definitions of fleetgen's input.
package schema

import "embed"

// ImportPath is how CUE files import the schema.
const ImportPath = "fleetgen.local/schema"

// LanguageVersion is the oldest CUE that can read the schema.
const LanguageVersion = "v0.14.0"

// Files holds the CUE package.
//
//go:embed *.cue
var Files embed.FS
