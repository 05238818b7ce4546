package load

import (
	"fmt"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"fleetgen/pkg/gen/diag"
)

// checkIndentation reports the first field or list that is laid out as in YAML. In
//
//	game:
//	  image: "game:1"
//	  replicas: 3
//
// CUE gives only image to game, and puts replicas beside game.
func checkIndentation(file *ast.File) (findings diag.Findings) {
	ast.Walk(file, func(node ast.Node) bool {
		if dash, ok := node.(*ast.UnaryExpr); ok && isListDash(dash) && findings == nil {
			finding := ruleSyntax.At(position(dash.Pos()), "", "- is a minus sign, and does not start a list item")
			findings = diag.Findings{finding.WithRemedy(listRemedy)}
		}
		decls := file.Decls
		if literal, ok := node.(*ast.StructLit); ok {
			decls = literal.Elts
		} else if node != file {
			return true
		}
		for i := 1; i < len(decls) && findings == nil; i++ {
			before, _ := decls[i-1].(*ast.Field)
			if field, ok := decls[i].(*ast.Field); ok && before != nil {
				if parent := seemingParent(before, field); parent != nil {
					message := fmt.Sprintf("%s is indented under %s, but is not inside it",
						labelOf(field.Label), labelOf(parent.Label))
					findings = diag.Findings{ruleSyntax.At(position(field.Pos()), "", message).WithRemedy(bracesRemedy)}
				}
			}
		}
		return findings == nil
	}, nil)
	return findings
}

func isListDash(e *ast.UnaryExpr) bool {
	return e.Op == token.SUB && e.Pos().IsNewline() && e.X.Pos().RelPos() == token.Blank
}

// seemingParent returns the field within before that next would belong to in YAML, or nil.
func seemingParent(before, next *ast.Field) *ast.Field {
	for parent := before; ; {
		literal, ok := parent.Value.(*ast.StructLit)
		if !ok || literal.Lbrace.IsValid() || len(literal.Elts) != 1 {
			return nil
		}
		inner, ok := literal.Elts[0].(*ast.Field)
		if !ok {
			return nil
		}
		if inner.Pos().IsNewline() && next.Pos().IsNewline() && inner.Pos().Column() == next.Pos().Column() &&
			next.Pos().Column() > before.Pos().Column() {
			return parent
		}
		parent = inner
	}
}
