package load

import (
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"fleetgen/schema"
)

// shape is what the schema allows at one place, read from the schema's source.
//
// Unifying input with the schema whole would stop at the first mistake in a
// struct and report every branch of every `| null`. The checker instead follows
// shapes through structs and lists, and leaves to CUE the scalars and the rules.
type shape struct {
	nullable bool
	// scalars are the alternatives that are neither struct, list nor null.
	scalars []ast.Expr
	// words are the scalars that are literal strings.
	words []string
	// image is true where a scalar is an #Image.
	image   bool
	element *shape
	// The rest describes the struct alternative, if isStruct.
	isStruct, extensible bool
	fields               map[string]*shape
	required             []string
	key, value           *shape
	// rules are the hidden fields, which compare the others. _x blames the field x.
	rules []*ast.Field
}

var schemaFiles = sync.OnceValue(func() []*ast.File {
	names, _ := fs.Glob(schema.Files, "*.cue")
	var files []*ast.File
	for _, name := range names {
		text, _ := schema.Files.ReadFile(name)
		file, err := parser.ParseFile(name, text)
		if err != nil {
			panic(err) // the schema is embedded, and tested
		}
		files = append(files, file)
	}
	return files
})

// definitions returns the schema's top-level fields.
func definitions() []*ast.Field {
	var fields []*ast.Field
	for _, file := range schemaFiles() {
		for _, decl := range file.Decls {
			if field, ok := decl.(*ast.Field); ok {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// shaper reads shapes, each expression once.
type shaper struct {
	definitions map[string]ast.Expr
	shapes      map[ast.Expr]*shape
}

func newShaper() shaper {
	s := shaper{definitions: map[string]ast.Expr{}, shapes: map[ast.Expr]*shape{}}
	for _, field := range definitions() {
		name, _, _ := ast.LabelName(field.Label)
		s.definitions[name] = field.Value
	}
	return s
}

func (s shaper) shapeOf(expr ast.Expr) *shape {
	if s.shapes[expr] == nil {
		s.shapes[expr] = &shape{}
		s.alternative(s.shapes[expr], expr)
	}
	return s.shapes[expr]
}

func (s shaper) alternative(into *shape, expr ast.Expr) {
	switch e := expr.(type) {
	case *ast.BinaryExpr:
		if e.Op == token.OR {
			s.alternative(into, e.X)
			s.alternative(into, e.Y)
			return
		}
	case *ast.StructLit:
		s.structure(into, e)
		return
	case *ast.ListLit:
		into.element = s.shapeOf(e.Elts[0].(*ast.Ellipsis).Type)
		return
	case *ast.BasicLit:
		if e.Kind == token.NULL {
			into.nullable = true
			return
		}
		if word, err := strconv.Unquote(e.Value); err == nil {
			into.words = append(into.words, word)
		}
	case *ast.Ident:
		into.image = into.image || e.Name == "#Image"
		if definition := s.definitions[e.Name]; definition != nil && !isConstraint(definition) {
			s.alternative(into, definition)
			return
		}
	}
	into.scalars = append(into.scalars, expr)
}

// isConstraint reports whether a definition is a scalar with an error of its own.
func isConstraint(expr ast.Expr) bool {
	or, ok := expr.(*ast.BinaryExpr)
	if ok {
		_, ok = or.Y.(*ast.CallExpr)
	}
	return ok
}

func (s shaper) structure(into *shape, literal *ast.StructLit) {
	if !into.isStruct {
		into.isStruct, into.fields = true, map[string]*shape{}
	}
	for _, decl := range literal.Elts {
		switch d := decl.(type) {
		case *ast.Ellipsis:
			into.extensible = true
		case *ast.EmbedDecl:
			s.alternative(into, d.Expr)
		case *ast.Field:
			if pattern, ok := d.Label.(*ast.ListLit); ok {
				into.key, into.value = s.shapeOf(pattern.Elts[0]), s.shapeOf(d.Value)
				continue
			}
			name, _, _ := ast.LabelName(d.Label)
			if strings.HasPrefix(name, "_") {
				into.rules = append(into.rules, d)
				continue
			}
			into.fields[name] = s.shapeOf(d.Value)
			if d.Constraint == token.NOT {
				into.required = append(into.required, name)
			}
		}
	}
}
