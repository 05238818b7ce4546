package load

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	cueload "cuelang.org/go/cue/load"
	"cuelang.org/go/cue/parser"

	"fleetgen/pkg/gen/internal/input/cuemod"
	"fleetgen/pkg/gen/internal/tree"
)

// loader hands the input to cue/load, which decides which files count and finds the packages that they import.
// The files of regions/ come from memory, so that edits can be tried before they are saved.
type loader struct {
	Input
	module cuemod.Module
	// openStructs makes the schema's struct definitions accept anything. See Evaluate for why.
	openStructs bool
}

// instance loads the package. cueFiles are those of regions/ and its subfolders, and dataFiles are YAML and JSON.
func (l loader) instance(cueFiles, dataFiles []*ast.File) *build.Instance {
	overlay := map[string]cueload.Source{l.module.File(): cueload.FromBytes(l.module.Text)}
	for _, file := range l.Files {
		overlay[filepath.Join(l.Root, file.Path)] = cueload.FromBytes(file.Data)
	}
	parsed := map[string]*ast.File{}
	add := func(name string, file *ast.File) {
		if path.Ext(name) != ".cue" {
			name += ".cue" // cue/load would pass over FLEETS.CUE
		}
		parsed[name] = file
		if overlay[name] == nil {
			overlay[name] = cueload.FromString("")
		}
	}
	for _, file := range cueFiles {
		add(filepath.Join(l.Root, file.Filename), file)
	}
	inputDir, schemaDir := filepath.Join(l.Root, packageName), l.module.SchemaDir()
	if !slices.ContainsFunc(cueFiles, alwaysInPackage) {
		// cue/load refuses a package with no CUE file, but a project may be all YAML.
		clause := &ast.Package{Name: ast.NewIdent(packageName)}
		add(filepath.Join(inputDir, "empty package"), &ast.File{Decls: []ast.Decl{clause}})
	}
	for _, name := range schemaNames() {
		overlay[filepath.Join(schemaDir, name)] = cueload.FromString("")
	}

	instance := cueload.Instances([]string{"./" + packageName}, &cueload.Config{
		Dir: l.Root, ModuleRoot: l.module.Root, Package: packageName, Overlay: overlay, Registry: offline{},
		ParseFile: func(name string, source any, config parser.Config) (*ast.File, error) {
			switch dir := filepath.Dir(name); {
			case parsed[name] != nil:
				return parsed[name], nil
			case dir == schemaDir:
				// The schema is always this program's own, whatever copy is on disk.
				return importedSchemaFile(filepath.Base(name), l.openStructs), nil
			case dir == inputDir:
				return &ast.File{}, nil // it is empty, or an edit has removed it
			case dir == l.Root && l.module.InMemory:
				return &ast.File{}, nil // only inside a module does a package take in files from the folders above it
			}
			data, _ := source.([]byte)
			return parser.ParseFile(cuemod.Relative(l.Root, name), tree.Text(data), config)
		},
	})[0]
	for _, file := range dataFiles {
		_ = instance.AddSyntax(file) // an error is kept in instance.Err
	}
	slices.SortStableFunc(instance.Files, func(a, b *ast.File) int { return cmp.Compare(a.Filename, b.Filename) })
	return instance
}

// alwaysInPackage reports whether a file is in regions/ itself, with no attribute such as @if that may leave it out.
func alwaysInPackage(file *ast.File) bool {
	return path.Dir(file.Filename) == packageName && !hasFileAttribute(file, "if") && !hasFileAttribute(file, "ignore")
}

// hasFileAttribute reports whether an attribute stands before a file's package clause.
func hasFileAttribute(file *ast.File, name string) bool {
	for _, decl := range file.Decls {
		attribute, ok := decl.(*ast.Attribute)
		if !ok {
			break
		}
		if attribute.Name() == name {
			return true
		}
	}
	return false
}
