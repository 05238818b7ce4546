package load

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/token"

	"fleetgen/pkg/gen/diag"
)

func position(p token.Pos) diag.Pos {
	at := p.Position()
	return diag.Pos{File: at.Filename, Line: at.Line, Column: at.Column}
}

func inSchema(p token.Pos) bool { return strings.HasPrefix(p.Filename(), schemaPrefix) }

// userPositions returns the positions of an error that are in the user's own files.
func userPositions(err errors.Error) []token.Pos {
	return slices.DeleteFunc(errors.Positions(err), inSchema)
}

// userPosition returns where the user wrote a value, which one of the schema's definitions may also constrain.
func userPosition(v cue.Value) token.Pos {
	if pos := v.Pos(); !inSchema(pos) {
		return pos
	}
	_, parts := v.Expr()
	for _, part := range parts {
		if pos := part.Pos(); pos.IsValid() && !inSchema(pos) {
			return pos
		}
	}
	return token.NoPos
}
