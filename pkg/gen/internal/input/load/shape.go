package load

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"
)

// shape is what the schema allows at one place, read from the schema's source.
//
// Unifying the input with the whole schema would stop at the first mistake in a struct, and report every branch of
// every "| null". So the checker follows shapes through structs and lists, and asks CUE only about scalars and rules.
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
	// names lists the fields in the schema's order.
	names, required []string
	// key and value describe the entries of a struct whose keys the user chooses.
	key, value *shape
	// rules are the hidden fields, which compare the other fields. The rule _x is reported at the field x.
	rules []*ast.Field
}

// of returns the shape of a field or entry of s, or nil.
func (s *shape) of(key string) *shape {
	if s.value != nil {
		return s.value
	}
	return s.fields[key]
}

// shapeReader reads shapes. It knows only part of CUE, and refuses the rest, which the checker would apply wrongly.
type shapeReader struct {
	definitions map[string]ast.Expr
	shapes      map[ast.Expr]*shape
	err         error
}

func newShapeReader(definitions []*ast.Field) *shapeReader {
	r := &shapeReader{definitions: map[string]ast.Expr{}, shapes: map[ast.Expr]*shape{}}
	for _, field := range definitions {
		if r.definitions[labelOf(field.Label)] != nil {
			r.refuse(field, "a definition in two parts")
		}
		r.definitions[labelOf(field.Label)] = field.Value
	}
	return r
}

func (r *shapeReader) refuse(node ast.Node, what string) {
	r.err = errors.Join(r.err, fmt.Errorf("%s: the checker cannot apply %s", node.Pos(), what))
}

func (r *shapeReader) shapeOf(expr ast.Expr) *shape {
	if r.shapes[expr] == nil {
		r.shapes[expr] = &shape{}
		r.alternative(r.shapes[expr], expr)
	}
	return r.shapes[expr]
}

// alternative adds to a shape one branch of a disjunction.
func (r *shapeReader) alternative(into *shape, expr ast.Expr) {
	switch e := expr.(type) {
	case *ast.BinaryExpr:
		if e.Op == token.OR {
			r.alternative(into, e.X)
			r.alternative(into, e.Y)
			return
		}
	case *ast.StructLit:
		if into.isStruct {
			r.refuse(e, "a choice between structs")
		}
		into.isStruct, into.fields = true, map[string]*shape{}
		r.structure(into, e)
		return
	case *ast.ListLit:
		r.list(into, e)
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
		if definition := r.definitions[e.Name]; definition != nil && !isConstraint(definition) {
			r.alternative(into, definition)
			return
		}
	}
	r.scalar(expr)
	into.scalars = append(into.scalars, expr)
}

// scalar makes sure that an expression, which CUE will be asked about, constrains only a scalar.
func (r *shapeReader) scalar(expr ast.Expr) {
	ast.Walk(expr, nil, func(node ast.Node) {
		switch n := node.(type) {
		case *ast.StructLit, *ast.ListLit:
			r.refuse(n, "a struct or list inside an expression")
		case *ast.UnaryExpr:
			if n.Op == token.MUL {
				r.refuse(n, "a default")
			}
		case *ast.Ident:
			definition := r.definitions[n.Name]
			_, isField := n.Node.(ast.Expr)
			switch {
			case isConstraint(definition):
				r.scalar(definition)
			case definition != nil, isField, strings.ContainsAny(n.Name[:1], "#_"):
				r.refuse(n, n.Name+" inside an expression")
			}
		}
	})
}

// isConstraint reports whether a definition is a scalar with an error message of its own.
func isConstraint(expr ast.Expr) bool {
	or, ok := expr.(*ast.BinaryExpr)
	if ok {
		_, ok = or.Y.(*ast.CallExpr)
	}
	return ok && or.Op == token.OR
}

func (r *shapeReader) list(into *shape, literal *ast.ListLit) {
	var rest *ast.Ellipsis
	if len(literal.Elts) == 1 {
		rest, _ = literal.Elts[0].(*ast.Ellipsis)
	}
	if rest == nil || rest.Type == nil || into.element != nil {
		r.refuse(literal, "a list other than one [...T]")
		return
	}
	into.element = r.shapeOf(rest.Type)
}

func (r *shapeReader) structure(into *shape, literal *ast.StructLit) {
	for _, decl := range literal.Elts {
		switch d := decl.(type) {
		case *ast.Ellipsis:
			into.extensible = true
		case *ast.Field:
			r.field(into, d)
		case *ast.EmbedDecl:
			if embedded, ok := r.definitions[source(d.Expr)].(*ast.StructLit); ok {
				r.structure(into, embedded)
			} else {
				r.refuse(d, "an embedding other than a struct definition")
			}
		default:
			r.refuse(d, "a comprehension, let or attribute in a struct")
		}
	}
	if into.key != nil && len(into.fields) > 0 {
		r.refuse(literal, "a pattern beside fields")
	}
}

func (r *shapeReader) field(into *shape, field *ast.Field) {
	name, _, err := ast.LabelName(field.Label)
	pattern, isPattern := field.Label.(*ast.ListLit)
	switch {
	case isPattern && into.key == nil:
		if _, named := pattern.Elts[0].(*ast.Alias); named {
			r.refuse(field, "a pattern that names its key")
		}
		into.key, into.value = r.shapeOf(pattern.Elts[0]), r.shapeOf(field.Value)
	case err != nil:
		r.refuse(field, "a computed label or a second pattern")
	case strings.HasPrefix(name, "_"):
		into.rules = append(into.rules, field)
	case field.Constraint == token.ILLEGAL:
		r.refuse(field, "a field that is marked neither ? nor !")
	case into.fields[name] != nil:
		// A rule can refer to an embedded field only if the struct declares that field again.
		if source(field.Value) != "_" || field.Constraint != token.OPTION {
			r.refuse(field, "a second constraint on a field")
		}
	default:
		into.fields[name], into.names = r.shapeOf(field.Value), append(into.names, name)
		if field.Constraint == token.NOT {
			into.required = append(into.required, name)
		}
	}
}
