package scaffold

import (
	"io/fs"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/schema"
)

// SchemaDir is where stock cue and editors find the schema in a user's project.
const SchemaDir = "cue.mod/pkg/" + schema.ImportPath

// SchemaCopy returns the embedded schema as files of the project.
func SchemaCopy() []manifest.File {
	names, _ := fs.Glob(schema.Files, "*.cue") // the pattern is valid
	files := make([]manifest.File, len(names))
	for i, name := range names {
		data, _ := schema.Files.ReadFile(name)
		files[i] = manifest.File{Path: SchemaDir + "/" + name, Data: data}
	}
	return files
}
