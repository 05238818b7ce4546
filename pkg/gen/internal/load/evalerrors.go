package load

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/token"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/tree"
)

// failure is everything CUE said about one field. A failed disjunction says a line for each branch.
type failure struct {
	path      tree.Path
	errs      []errors.Error
	positions []token.Pos
}

// evaluationFindings reports the mistakes in the user's own CUE, one for each
// field, and marks those fields Invalid.
func (c *converter) evaluationFindings(value cue.Value, root *tree.Node) diag.Findings {
	failures := groupFailures(value.Validate(cue.Concrete(true), cue.Final()))
	shared := map[token.Pos]int{}
	for _, f := range failures {
		for _, pos := range f.positions {
			shared[pos]++
		}
	}
	var findings diag.Findings
	for _, f := range failures {
		n, rest := root.Nearest(f.path)
		findings = append(findings, c.explain(f, n, shared))
		if len(rest) == 0 && n != root {
			n.Kind, n.Kids = tree.Invalid, nil
		}
	}
	if len(findings) == 0 {
		// CUE holds back incomplete values while there are conflicts, but never otherwise.
		findings = append(findings, ruleEvaluation.At(root.Pos, "", "the input does not evaluate to concrete values"))
	}
	return findings
}

func groupFailures(err error) []*failure {
	var failures []*failure
	for _, e := range errors.Errors(err) {
		path := cuePath(e)
		var f *failure
		if last := len(failures) - 1; last >= 0 {
			if rest, below := path.CutPrefix(failures[last].path); below && (len(rest) == 0 || failures[last].isChoice()) {
				f = failures[last]
			}
		}
		if f == nil {
			f = &failure{path: path}
			failures = append(failures, f)
		}
		f.errs = append(f.errs, e)
		for _, pos := range errors.Positions(e) {
			if !slices.Contains(f.positions, pos) {
				f.positions = append(f.positions, pos)
			}
		}
	}
	return failures
}

func (f *failure) isChoice() bool { return strings.Contains(describe(f.errs[0]), "empty disjunction") }

func (c *converter) explain(f *failure, n *tree.Node, shared map[token.Pos]int) diag.Finding {
	message, remedy := describe(f.errs[0]), ""
	at := c.declared().find(f.path, token.NoPos)
	switch {
	case f.isChoice():
		var reasons []string
		for _, e := range f.errs[1:] {
			if reason := describe(e); !strings.Contains(reason, "empty disjunction") && len(reason) < 120 {
				reasons = append(reasons, strings.Replace(reason, "conflicting values ", "not both ", 1))
			}
		}
		message = "the value is none of the choices that this project's CUE allows"
		remedy = "use one of those choices: " + strings.Join(slices.Compact(reasons[:min(len(reasons), 6)]), "; ")
	case strings.HasPrefix(message, "conflicting values"):
		remedy = "CUE does not override: set the value once, mark one as a default (*1 | int), " +
			"or override it under an environment, region or cluster"
		// One line that contradicts many others is the mistake.
		i := slices.IndexFunc(f.positions, func(p token.Pos) bool { return shared[p] > 2 })
		if i >= 0 && !strings.Contains(message, "mismatched types") {
			at = f.positions[i]
		}
	case strings.HasPrefix(message, "incomplete value"):
		remedy = "give the field a concrete value"
	case strings.HasPrefix(message, "undefined field"), strings.Contains(message, "cycle"):
		remedy = "refer to a field that has a value in the same layer; layers merge after CUE has run"
		if pos := f.errs[0].Position(); pos.IsValid() {
			at = pos
		}
	}
	pos := n.Pos
	if !at.IsValid() && len(f.positions) > 0 {
		at = f.positions[len(f.positions)-1]
	}
	if at.IsValid() {
		pos = c.position(at)
	}
	return ruleEvaluation.At(pos, f.path.String(), message+c.elsewhere(f, pos)).WithRemedy(remedy)
}

// elsewhere names the other lines that take part in a failure.
func (c *converter) elsewhere(f *failure, at diag.Pos) string {
	var lines []string
	for _, p := range f.positions {
		pos := c.position(p)
		line := fmt.Sprintf("%s:%d", pos.File, pos.Line)
		if (pos.File != at.File || pos.Line != at.Line) && !slices.Contains(lines, line) && len(lines) < 3 {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return " (see " + strings.Join(lines, ", ") + ")"
}

func cuePath(e errors.Error) tree.Path {
	path := tree.Path(slices.Clone(e.Path()))
	for i, key := range path {
		if unquoted, err := strconv.Unquote(key); err == nil {
			path[i] = unquoted
		}
	}
	return path
}
