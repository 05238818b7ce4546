package load

import (
	"slices"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"fleetgen/pkg/gen/internal/tree"
)

// declarations indexes the fields that the source spells out, by path. What
// patterns, comprehensions and references add is not in it.
type declarations struct {
	fields []*ast.Field
	below  map[string]*declarations
}

func declare(files []*ast.File) *declarations {
	root := &declarations{}
	for _, file := range files {
		root.add(file.Decls)
	}
	return root
}

func (d *declarations) add(decls []ast.Decl) {
	for _, decl := range decls {
		field, ok := decl.(*ast.Field)
		if !ok {
			continue
		}
		name, _, err := ast.LabelName(field.Label)
		if err != nil {
			continue
		}
		if d.below == nil {
			d.below = map[string]*declarations{}
		}
		if d.below[name] == nil {
			d.below[name] = &declarations{}
		}
		kid := d.below[name]
		kid.fields = append(kid.fields, field)
		kid.addValue(field.Value)
	}
}

func (d *declarations) addValue(expr ast.Expr) {
	switch e := expr.(type) {
	case *ast.StructLit:
		d.add(e.Elts)
	case *ast.BinaryExpr:
		if e.Op == token.AND {
			d.addValue(e.X)
			d.addValue(e.Y)
		}
	}
}

// find returns where the field at path is declared. Of several declarations it prefers the one whose value is at near,
// then the last one with a literal value, and then the first.
func (d *declarations) find(path tree.Path, near token.Pos) token.Pos {
	for _, key := range path {
		if d = d.below[key]; d == nil {
			return token.NoPos
		}
	}
	for _, field := range d.fields {
		if near.IsValid() && field.Value.Pos() == near {
			return field.Pos()
		}
	}
	for _, field := range slices.Backward(d.fields) {
		if _, ok := field.Value.(*ast.BasicLit); ok {
			return field.Pos()
		}
	}
	if len(d.fields) == 0 {
		return token.NoPos
	}
	return d.fields[0].Pos()
}
