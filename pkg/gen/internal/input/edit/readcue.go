package edit

import (
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"fleetgen/pkg/gen/diag"
)

// readCUE also reads JSON, which is CUE.
func (d *document) readCUE() error {
	file, err := parser.ParseFile(d.name, d.text)
	if err != nil {
		return err
	}
	d.byPosition = map[diag.Pos]*field{}
	ast.Walk(file, func(n ast.Node) bool {
		if f, ok := n.(*ast.Field); ok {
			at := f.Pos().Position()
			d.byPosition[diag.Pos{File: d.name, Line: at.Line, Column: at.Column}] = cueField(f)
		}
		return true
	}, nil)
	if d.language == cueLanguage && file.PackageName() != "" {
		d.roots = []*object{cueObject(&object{open: -1, close: -1}, file.Decls)}
	}
	for _, decl := range file.Decls {
		if embedded, ok := decl.(*ast.EmbedDecl); ok {
			d.roots = append(d.roots, literals(embedded.Expr, nil)...)
		}
	}
	return nil
}

func cueField(n ast.Node) *field {
	f := &field{start: n.Pos().Offset(), end: n.End().Offset()}
	if declared, ok := n.(*ast.Field); ok {
		f.value, f.valueEnd = declared.Value.Pos().Offset(), declared.Value.End().Offset()
		literal, isLiteral := declared.Value.(*ast.BasicLit)
		f.null = isLiteral && literal.Kind == token.NULL
		if name, isIdent, err := ast.LabelName(declared.Label); err == nil && declared.Constraint == token.ILLEGAL &&
			(!isIdent || !strings.ContainsAny(name[:1], "_#")) {
			f.key = name
		}
	}
	return f
}

func cueObject(o *object, decls []ast.Decl) *object {
	for _, decl := range decls {
		f := cueField(decl)
		if declared, ok := decl.(*ast.Field); ok {
			f.objects = literals(declared.Value, f)
		}
		f.in, o.fields = o, append(o.fields, f)
	}
	return o
}

// literals finds the structs and lists that a value is the unification of.
func literals(expr ast.Expr, owner *field) []*object {
	switch e := expr.(type) {
	case *ast.StructLit:
		o := &object{open: -1, close: -1, owner: owner}
		if e.Rbrace.IsValid() {
			o.open, o.close = e.Lbrace.Offset(), e.Rbrace.Offset()
		}
		return []*object{cueObject(o, e.Elts)}
	case *ast.ListLit:
		o := &object{open: e.Lbrack.Offset(), close: e.Rbrack.Offset(), list: true, owner: owner}
		for i, item := range e.Elts {
			f := cueField(item)
			f.key, f.in, o.fields = strconv.Itoa(i), o, append(o.fields, f)
		}
		return []*object{o}
	case *ast.BinaryExpr:
		if e.Op == token.AND {
			return append(literals(e.X, owner), literals(e.Y, owner)...)
		}
	case *ast.ParenExpr:
		return literals(e.X, owner)
	case *ast.Alias:
		return literals(e.Expr, owner)
	}
	return nil
}
