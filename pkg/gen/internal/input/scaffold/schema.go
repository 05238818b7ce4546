package scaffold

import (
	"io/fs"
	"path"

	"fleetgen/pkg/gen/internal/input/cuemod"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/schema"
)

// SchemaDir is where stock cue and editors find the schema, from the root of a user's CUE module.
const SchemaDir = "cue.mod/pkg/" + schema.ImportPath

// SchemaCopy returns the embedded schema as files in the CUE module of the project at root, with paths from root.
func SchemaCopy(root string) []manifest.File {
	module, _ := cuemod.Read(root) // loading the project reports a faulty module file
	if module.HasSchema {
		return nil
	}
	names, _ := fs.Glob(schema.Files, "*.cue") // the pattern is valid
	files := make([]manifest.File, len(names))
	for i, name := range names {
		data, _ := schema.Files.ReadFile(name)
		files[i] = manifest.File{Path: InModule(root, path.Join(SchemaDir, name)), Data: data}
	}
	return files
}

// InModule turns a path from the root of the project's CUE module into one from the project's root.
func InModule(root, name string) string {
	return path.Join(cuemod.Relative(root, cuemod.Root(root)), name)
}
