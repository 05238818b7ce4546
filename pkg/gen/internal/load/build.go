package load

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	cuebuild "cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	cueerrors "cuelang.org/go/cue/errors"
	cueload "cuelang.org/go/cue/load"
	"cuelang.org/go/cue/token"
	"cuelang.org/go/mod/modfile"
	"cuelang.org/go/mod/module"

	"fleetgen/pkg/gen/diag"
	"fleetgen/schema"
)

// build evaluates the files as one package. Mistakes in values stay in the
// result; only those that stop evaluation altogether are returned.
func build(root string, files []*ast.File) (cue.Value, diag.Findings) {
	builder := cuebuild.NewContext()
	instance := builder.NewInstance(filepath.Join(root, packageName), func(_ token.Pos, path string) *cuebuild.Instance {
		path = strings.TrimSuffix(path, ":schema")
		first, _, _ := strings.Cut(path, "/")
		switch {
		case path == schema.ImportPath:
			return openSchema(builder)
		case !strings.Contains(first, "."):
			return nil // the standard library
		}
		return cueload.Instances([]string{path}, &cueload.Config{Dir: root, Registry: offline{}})[0]
	})
	for _, file := range files {
		_ = instance.AddSyntax(file) // kept in instance.Err
	}
	if err := instance.Complete(); err != nil {
		return cue.Value{}, compileFindings(err, files)
	}
	value := cuecontext.New().BuildInstance(instance)
	if _, err := value.Fields(); err != nil && value.IncompleteKind() == cue.BottomKind {
		return value, compileFindings(value.Err(), files)
	}
	return value, nil
}

// openSchema stands in for the schema where input imports it, as it does for the
// sake of editors. Every definition is open: the schema has no defaults, so the
// values are the same, and the checker then applies the real one with better messages.
func openSchema(builder *cuebuild.Context) *cuebuild.Instance {
	file := &ast.File{Filename: "schema.cue", Decls: []ast.Decl{&ast.Package{Name: ast.NewIdent("schema")}}}
	for _, definition := range definitions() {
		name, _, _ := ast.LabelName(definition.Label)
		file.Decls = append(file.Decls, &ast.Field{Label: ast.NewIdent(name), Value: ast.NewIdent("_")})
	}
	instance := builder.NewInstance("", nil)
	_ = instance.AddSyntax(file)
	return instance
}

func compileFindings(err error, files []*ast.File) diag.Findings {
	var findings diag.Findings
	for _, e := range cueerrors.Errors(err) {
		pos := diag.Pos{File: packageName}
		if positions := cueerrors.Positions(e); len(positions) > 0 {
			pos = position(positions[0])
		}
		finding := ruleEvaluation.At(pos, cuePath(e).String(), describe(e))
		switch format, args := e.Msg(); {
		case format == "reference %q not found":
			name, _ := args[0].(string)
			finding.Remedy = cmp.Or(diag.DidYouMean(name, declaredNames(files)), "define it, or put quotes around it if it is text")
		case strings.Contains(finding.Message, "import"):
			finding.Remedy = "import only what is used, and only from the standard library or this project's CUE module"
		}
		findings = append(findings, finding)
	}
	return findings
}

// declaredNames lists the identifiers that any file of the package can refer to.
func declaredNames(files []*ast.File) []string {
	var names []string
	for _, file := range files {
		for _, decl := range file.Decls {
			if field, ok := decl.(*ast.Field); ok {
				if ident, ok := field.Label.(*ast.Ident); ok {
					names = append(names, ident.Name)
				}
			}
		}
	}
	return names
}

// offline is a module registry that refuses, because evaluation never reaches the network.
type offline struct{}

var errOffline = errors.New("fleetgen downloads no CUE modules; copy the package into cue.mod/pkg")

func (offline) ModFile(context.Context, module.Version) (*modfile.File, error) {
	return nil, errOffline
}

func (offline) Fetch(context.Context, module.Version) (module.SourceLoc, error) {
	return module.SourceLoc{}, errOffline
}

func (offline) ModuleVersions(context.Context, string) ([]string, error) { return nil, errOffline }
