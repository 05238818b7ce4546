package load

import (
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"

	"fleetgen/schema"
)

// schemaPrefix starts the file name of every position in the schema.
const schemaPrefix = schema.ImportPath + "/"

func schemaNames() []string {
	names, _ := fs.Glob(schema.Files, "*.cue") // the pattern is valid
	return names
}

// parseSchemaFile returns an empty file for a name that the schema does not have.
func parseSchemaFile(name string) *ast.File {
	text, _ := schema.Files.ReadFile(name)
	file, err := parser.ParseFile(schemaPrefix+name, string(text))
	if err != nil {
		panic(err) // the schema is embedded, and tested
	}
	return file
}

// schemaFiles parses the schema. CUE changes the files that it compiles, so each checker has its own.
func schemaFiles() (files []*ast.File) {
	for _, name := range schemaNames() {
		files = append(files, parseSchemaFile(name))
	}
	return files
}

// definitions returns the schema's top-level fields.
func definitions(files []*ast.File) []*ast.Field {
	var fields []*ast.Field
	for _, file := range files {
		for _, decl := range file.Decls {
			if field, ok := decl.(*ast.Field); ok {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// importedSchemaFile is a file of the schema as the user's CUE imports it. Each call makes a fresh copy, because
// loading changes the file.
func importedSchemaFile(name string, openStructs bool) *ast.File {
	file := parseSchemaFile(name)
	for _, decl := range file.Decls {
		if field, ok := decl.(*ast.Field); ok && openStructs && containsStruct(field.Value) {
			field.Value = ast.NewIdent("_")
		}
	}
	return file
}

func containsStruct(expr ast.Expr) (found bool) {
	ast.Walk(expr, nil, func(node ast.Node) {
		_, isStruct := node.(*ast.StructLit)
		found = found || isStruct
	})
	return found
}

// dropInputDefinition removes the line schema.#Input, which init writes for editors and for cue vet. The checker
// applies the same constraints to the same values, many times faster and with better messages.
func dropInputDefinition(file *ast.File) {
	for _, decl := range file.Decls {
		imports, ok := decl.(*ast.ImportDecl)
		if !ok {
			continue
		}
		imports.Specs = slices.DeleteFunc(imports.Specs, func(spec *ast.ImportSpec) bool {
			importPath, _ := strconv.Unquote(spec.Path.Value)
			return strings.TrimSuffix(importPath, ":schema") == schema.ImportPath && replaceInputDefinition(file, spec)
		})
	}
}

// replaceInputDefinition puts {} in place of #Input at the top of a file, and reports whether that was the import's
// only use.
func replaceInputDefinition(file *ast.File, spec *ast.ImportSpec) bool {
	name := "schema"
	if spec.Name != nil {
		name = spec.Name.Name
	}
	isImport := func(node ast.Node) bool {
		ident, ok := node.(*ast.Ident)
		return ok && ident.Name == name && ident != spec.Name
	}
	replaced, used := false, false
	for _, decl := range file.Decls {
		if embedded, ok := decl.(*ast.EmbedDecl); ok {
			if selector, ok := embedded.Expr.(*ast.SelectorExpr); ok && isImport(selector.X) &&
				labelOf(selector.Sel) == "#Input" {
				embedded.Expr, replaced = ast.NewStruct(), true
			}
		}
		ast.Walk(decl, nil, func(node ast.Node) { used = used || isImport(node) })
	}
	return replaced && !used
}

func labelOf(label ast.Label) string {
	name, _, _ := ast.LabelName(label)
	return name
}
