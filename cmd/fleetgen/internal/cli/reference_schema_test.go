package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"fleetgen/schema"
)

// schemaReference gives a table for each struct of the schema, and one for all its scalars.
func schemaReference(t *testing.T) string {
	names, _ := fs.Glob(schema.Files, "*.cue")
	names = append([]string{"input.cue", "project.cue", "region.cue", "settings.cue", "fleet.cue"}, names...)
	var structs, scalars strings.Builder
	for i, name := range names {
		if slices.Index(names, name) < i {
			continue
		}
		text, _ := schema.Files.ReadFile(name)
		file, err := parser.ParseFile(name, text, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			field, ok := decl.(*ast.Field)
			if !ok || !strings.HasPrefix(labelOf(field), "#") || labelOf(field) == "#Input" {
				continue
			}
			if literal, ok := field.Value.(*ast.StructLit); ok && patternOf(literal) == nil {
				fmt.Fprintf(&structs, "\n## %s\n\n", labelOf(field)[1:])
				if doc := docOf(field); doc != "" {
					structs.WriteString(strings.ReplaceAll(doc, "#", "") + "\n\n")
				}
				structs.WriteString("| Field | Type | Notes |\n|---|---|---|\n" + rowsOf(literal, ""))
			} else {
				scalars.WriteString(valueRow(field))
			}
		}
	}
	return "# Schema\n\nThe input is one [Package](#package). A field is optional unless it is marked required, " +
		"and in an override `null` removes what an earlier layer set.\n" + structs.String() +
		"\n## Values\n\n| Name | Type | Allowed values |\n|---|---|---|\n" + scalars.String()
}

// valueRow describes a definition that is not a struct. CUE gives the type of a constraint. Its comment says
// which values it allows and, if it has no comment, the constraint itself does.
func valueRow(field *ast.Field) string {
	name, kind, allowed := labelOf(field)[1:], typeOf(field.Value), docOf(field)
	if constraint := withoutError(field.Value); constraint != field.Value {
		text, _ := format.Node(constraint)
		kinds := cuecontext.New().CompileBytes(text, cue.InferBuiltins(true)).IncompleteKind()
		kind = strings.NewReplacer("(", "", ")", "", "|", " or ").Replace(kinds.String())
		allowed = cmp.Or(allowed, code(constraint))
	}
	return fmt.Sprintf("| <a id=%q></a>%s | %s | %s |\n", strings.ToLower(name), name, kind, allowed)
}

// withoutError returns a constraint without its final | error("…").
func withoutError(expr ast.Expr) ast.Expr {
	if or, ok := expr.(*ast.BinaryExpr); ok && or.Op == token.OR {
		if _, ok := or.Y.(*ast.CallExpr); ok {
			return or.X
		}
	}
	return expr
}

func code(expr ast.Expr) string {
	text, _ := format.Node(expr)
	return "`" + strings.ReplaceAll(strings.Join(strings.Fields(string(text)), " "), "|", `\|`) + "`"
}

func rowsOf(literal *ast.StructLit, prefix string) string {
	var rows string
	for _, decl := range literal.Elts {
		switch d := decl.(type) {
		case *ast.EmbedDecl:
			rows += fmt.Sprintf("| `%s…` | the fields of %s | %s |\n", prefix, typeOf(d.Expr), docOf(d))
		case *ast.Field:
			name, notes := prefix+labelOf(d), docOf(d)
			if d.Constraint == token.NOT {
				notes = strings.TrimSpace("Required. " + notes)
			}
			inner, nested := withoutNull(d.Value).(*ast.StructLit)
			switch {
			case strings.HasPrefix(labelOf(d), "_"), typeOf(d.Value) == "_": // a rule, or a field that one refers to
			case nested && patternOf(inner) == nil && len(inner.Elts) > 0 && typeOf(inner) != "struct, passed through":
				if notes != "" {
					rows += fmt.Sprintf("| `%s` | struct | %s |\n", name, notes)
				}
				rows += rowsOf(inner, name+".")
			default:
				rows += fmt.Sprintf("| `%s` | %s | %s |\n", name, typeOf(d.Value), notes)
			}
		}
	}
	return rows
}

func typeOf(expr ast.Expr) string {
	switch e := withoutNull(withoutError(expr)).(type) {
	case *ast.Ident:
		if name, ok := strings.CutPrefix(e.Name, "#"); ok {
			return fmt.Sprintf("[%s](#%s)", name, strings.ToLower(name))
		}
		return e.Name
	case *ast.ListLit:
		return "list of " + typeOf(e.Elts[0].(*ast.Ellipsis).Type)
	case *ast.StructLit:
		if pattern := patternOf(e); pattern != nil {
			return "map of " + typeOf(pattern.Value)
		} else if _, open := e.Elts[0].(*ast.Ellipsis); open {
			return "struct, passed through"
		}
		return "struct"
	case *ast.BinaryExpr:
		return typeOf(e.X) + map[token.Token]string{token.OR: " or ", token.AND: " and "}[e.Op] + typeOf(e.Y)
	default:
		return code(e)
	}
}

func withoutNull(expr ast.Expr) ast.Expr {
	if or, ok := expr.(*ast.BinaryExpr); ok {
		if last, ok := or.Y.(*ast.BasicLit); ok && last.Kind == token.NULL {
			return or.X
		}
	}
	return expr
}

func patternOf(literal *ast.StructLit) *ast.Field {
	if field, ok := literal.Elts[0].(*ast.Field); ok {
		if _, ok := field.Label.(*ast.ListLit); ok {
			return field
		}
	}
	return nil
}

func labelOf(field *ast.Field) string {
	name, _, _ := ast.LabelName(field.Label)
	return name
}

func docOf(node ast.Node) string {
	var doc string
	for _, group := range ast.Comments(node) {
		if group.Doc {
			doc += group.Text()
		}
	}
	return cell(doc)
}
