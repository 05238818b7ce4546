package load

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/token"

	"fleetgen/pkg/gen/internal/tree"
)

// constraintCache asks CUE whether values meet the schema's constraints. Regions mostly
// repeat each other, so it remembers every answer.
type constraintCache struct {
	ctx *cue.Context
	// scope holds the schema's scalar definitions.
	scope             cue.Value
	compiled, answers sync.Map
}

// violation is CUE's reason for refusing a value.
type violation struct {
	// field is the field at which a rule is reported, if the rule names one.
	field string
	// text is the schema's own "what is wrong; what to do", if it has one.
	text string
	// kinds are the kinds that the constraint allows.
	kinds cue.Kind
}

func newConstraintCache(files []*ast.File) *constraintCache {
	source := &ast.File{}
	var constraints []ast.Decl
	for _, file := range files {
		for _, decl := range file.Decls {
			if _, ok := decl.(*ast.ImportDecl); ok {
				source.Decls = append(source.Decls, decl)
			} else if field, ok := decl.(*ast.Field); ok && isConstraint(field.Value) {
				constraints = append(constraints, field)
			}
		}
	}
	source.Decls = append(source.Decls, constraints...)
	ctx := cuecontext.New()
	return &constraintCache{ctx: ctx, scope: ctx.BuildFile(source)}
}

// cached calls compute the first time that it sees a key, and returns the same result afterwards.
func cached[V any](in *sync.Map, key any, compute func() V) V {
	if known, ok := in.Load(key); ok {
		return known.(V)
	}
	value := compute()
	in.Store(key, value)
	return value
}

func (c *constraintCache) compile(source string) cue.Value {
	return cached(&c.compiled, source, func() cue.Value {
		return c.ctx.CompileString(source, cue.Scope(c.scope))
	})
}

type question struct {
	constraint string
	kind       tree.Kind
	text       string
}

// scalar checks one value against a constraint, given as CUE source.
func (c *constraintCache) scalar(constraint string, kind tree.Kind, text string) *violation {
	if constraint == "string" && kind == tree.String || constraint == "bool" && kind == tree.Bool {
		return nil
	}
	return cached(&c.answers, question{constraint, kind, text}, func() *violation {
		want := c.compile(constraint)
		err := want.Unify(c.ctx.BuildExpr(literal(kind, text))).Validate()
		if err == nil {
			return nil
		}
		return &violation{text: violations(err)[0].text, kinds: want.IncompleteKind()}
	})
}

// rules checks the fields of a struct against its rules, given as CUE source.
// Rules compare scalars and count fields, so anything deeper is passed as {}.
func (c *constraintCache) rules(rules string, fields []*tree.Node) []violation {
	var key strings.Builder
	for _, field := range fields {
		key.WriteString(field.Key + strconv.Itoa(int(field.Kind)) + field.Text + "\x00")
	}
	return cached(&c.answers, question{constraint: rules, text: key.String()}, func() []violation {
		data := &ast.StructLit{}
		for _, field := range fields {
			value := literal(field.Kind, field.Text)
			data.Elts = append(data.Elts, &ast.Field{Label: ast.NewString(field.Key), Value: value})
		}
		return violations(c.compile(rules).Unify(c.ctx.BuildExpr(data)).Validate())
	})
}

func violations(err error) []violation {
	var all []violation
	for _, e := range errors.Errors(err) {
		var found violation
		if text := describe(e); strings.Contains(text, "; ") {
			found.text = text
		}
		if path := cuePath(e); len(path) > 0 {
			found.field = strings.TrimPrefix(path[len(path)-1], "_")
		}
		all = append(all, found)
	}
	slices.SortStableFunc(all, func(a, b violation) int { return len(b.text) - len(a.text) })
	return all
}

func source(node ast.Node) string {
	if ident, ok := node.(*ast.Ident); ok {
		return ident.Name
	}
	text, err := format.Node(node)
	if err != nil {
		panic(err) // it was parsed from the schema
	}
	return string(text)
}

func literal(kind tree.Kind, text string) ast.Expr {
	switch kind {
	case tree.String:
		return ast.NewString(text)
	case tree.Bool:
		return ast.NewBool(text == "true")
	case tree.Null:
		return ast.NewNull()
	case tree.Int, tree.Float:
		digits, negative := strings.CutPrefix(text, "-")
		number := ast.NewLit(token.INT, digits)
		if kind == tree.Float {
			number.Kind = token.FLOAT
		}
		if negative {
			return &ast.UnaryExpr{Op: token.SUB, X: number}
		}
		return number
	default:
		return ast.NewStruct()
	}
}

func kindOf(kinds cue.Kind) tree.Kind {
	switch {
	case kinds&cue.NumberKind != 0:
		return tree.Int
	case kinds&cue.StringKind != 0:
		return tree.String
	}
	return tree.Bool
}

func cueKind(kind tree.Kind) cue.Kind {
	switch kind {
	case tree.Int:
		return cue.IntKind
	case tree.Float:
		return cue.FloatKind
	case tree.Bool:
		return cue.BoolKind
	default:
		return cue.StringKind
	}
}
