package load

import (
	"path"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/token"
	"cuelang.org/go/encoding/json"
	"cuelang.org/go/encoding/yaml"
)

// parseData makes one file of all the documents of YAML or JSON, so that they unify.
func parseData(name string, text []byte) (*ast.File, error) {
	var documents []ast.Decl
	if strings.EqualFold(path.Ext(name), ".json") {
		expr, err := json.Extract(name, text)
		if err != nil {
			return nil, err
		}
		documents = []ast.Decl{&ast.EmbedDecl{Expr: expr}}
	} else {
		file, err := yaml.Extract(name, text)
		if err != nil {
			return nil, err
		}
		documents = file.Decls
	}
	fields, err := dataFields(documents)
	return &ast.File{Filename: name, Decls: fields}, err
}

// dataFields gathers the top-level fields of documents, and leaves out the empty ones.
func dataFields[N ast.Node](nodes []N) ([]ast.Decl, error) {
	var fields []ast.Decl
	for _, node := range nodes {
		var inner []ast.Decl
		var err error
		switch n := ast.Node(node).(type) {
		case *ast.Field:
			if !isNull(n.Value) {
				inner = []ast.Decl{n}
			}
		case *ast.EmbedDecl:
			inner, err = dataFields([]ast.Expr{n.Expr})
		case *ast.StructLit:
			inner, err = dataFields(n.Elts)
		case *ast.ListLit:
			inner, err = dataFields(n.Elts)
		case *ast.BasicLit:
			if !isNull(n) {
				err = errors.Newf(n.Pos(), "a data file holds fields such as images or regions, not a lone value")
			}
		}
		if err != nil {
			return nil, err
		}
		fields = append(fields, inner...)
	}
	return fields, nil
}

func isNull(expr ast.Expr) bool {
	lit, ok := expr.(*ast.BasicLit)
	return ok && lit.Kind == token.NULL
}
