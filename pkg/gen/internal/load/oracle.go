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

// oracle asks CUE whether values meet the schema's constraints. Regions mostly
// repeat each other, so it remembers every answer.
type oracle struct {
	ctx *cue.Context
	// scope holds the schema's scalar definitions.
	scope                cue.Value
	constraints, answers sync.Map
}

// objection is CUE's reason for refusing a value.
type objection struct {
	// field is the field that a rule blames, if it names one.
	field string
	// text is the schema's own "what is wrong; what to do", if it has one.
	text string
	// kinds are the kinds that the constraint allows.
	kinds cue.Kind
}

func newOracle() *oracle {
	source := &ast.File{}
	for _, file := range schemaFiles() {
		for _, decl := range file.Decls {
			if _, ok := decl.(*ast.ImportDecl); ok {
				source.Decls = append(source.Decls, decl)
			}
		}
	}
	for _, definition := range definitions() {
		if isConstraint(definition.Value) {
			source.Decls = append(source.Decls, definition)
		}
	}
	ctx := cuecontext.New()
	return &oracle{ctx: ctx, scope: ctx.BuildFile(source)}
}

// remember returns what compute gave for the key the first time.
func remember[V any](in *sync.Map, key any, compute func() V) V {
	if known, ok := in.Load(key); ok {
		return known.(V)
	}
	value := compute()
	in.Store(key, value)
	return value
}

func (o *oracle) compile(source string) cue.Value {
	return remember(&o.constraints, source, func() cue.Value { return o.ctx.CompileString(source, cue.Scope(o.scope)) })
}

type question struct {
	constraint string
	kind       tree.Kind
	text       string
}

// scalar checks one value against a constraint, given as CUE source.
func (o *oracle) scalar(constraint string, kind tree.Kind, text string) *objection {
	if constraint == "string" && kind == tree.String || constraint == "bool" && kind == tree.Bool {
		return nil
	}
	return remember(&o.answers, question{constraint, kind, text}, func() *objection {
		want := o.compile(constraint)
		err := want.Unify(o.ctx.BuildExpr(literal(kind, text))).Validate()
		if err == nil {
			return nil
		}
		return &objection{text: objections(err)[0].text, kinds: want.IncompleteKind()}
	})
}

// rules checks the fields of a struct against its rules, given as CUE source.
// Rules compare scalars and count fields, so anything deeper is passed as {}.
func (o *oracle) rules(rules string, fields []*tree.Node) []objection {
	var key strings.Builder
	for _, field := range fields {
		key.WriteString(field.Key + strconv.Itoa(int(field.Kind)) + field.Text + "\x00")
	}
	return remember(&o.answers, question{constraint: rules, text: key.String()}, func() []objection {
		data := &ast.StructLit{}
		for _, field := range fields {
			data.Elts = append(data.Elts, &ast.Field{Label: ast.NewString(field.Key), Value: literal(field.Kind, field.Text)})
		}
		return objections(o.compile(rules).Unify(o.ctx.BuildExpr(data)).Validate())
	})
}

func objections(err error) []objection {
	var all []objection
	for _, e := range errors.Errors(err) {
		var found objection
		if text := describe(e); strings.Contains(text, "; ") {
			found.text = text
		}
		if path := cuePath(e); len(path) > 0 {
			found.field = strings.TrimPrefix(path[len(path)-1], "_")
		}
		all = append(all, found)
	}
	slices.SortStableFunc(all, func(a, b objection) int { return len(b.text) - len(a.text) })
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
