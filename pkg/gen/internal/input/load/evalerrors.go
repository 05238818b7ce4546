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
	"fleetgen/pkg/gen/internal/tree"
)

// failure is all that CUE reported about one field. A failed disjunction gives an error for each branch.
type failure struct {
	path      tree.Path
	errs      []errors.Error
	positions []token.Pos
}

// evaluationFindings reports the mistakes in the user's own CUE, one for each
// field, and marks those fields Invalid.
func (c *converter) evaluationFindings(value cue.Value, root *tree.Node) diag.Findings {
	failures := groupFailures(value.Validate(cue.Concrete(true), cue.Final()))
	slices.SortStableFunc(failures, func(a, b *failure) int { return len(a.positions) - len(b.positions) })
	var causes []*failure
	shared := map[token.Pos]int{}
	for _, f := range failures {
		if n, rest := root.Nearest(f.path); len(rest) == 0 && n != root {
			n.Kind, n.Kids = tree.Invalid, nil
		}
		if !slices.ContainsFunc(causes, f.repeats) {
			causes = append(causes, f)
			for _, pos := range f.positions {
				shared[pos]++
			}
		}
	}
	var findings diag.Findings
	for _, f := range causes {
		n, _ := root.Nearest(f.path)
		findings = append(findings, c.finding(f, n, shared))
	}
	if len(findings) == 0 {
		// Every failure should have been found above. This keeps an unknown kind from passing as valid input.
		return diag.Findings{ruleEvaluation.At(root.Pos, "", "the input does not evaluate to concrete values")}
	}
	return findings
}

func groupFailures(err error) []*failure {
	var failures []*failure
	for _, e := range errors.Errors(err) {
		path := cuePath(e)
		var f *failure
		if last := len(failures) - 1; last >= 0 {
			rest, below := path.CutPrefix(failures[last].path)
			if below && (len(rest) == 0 || failures[last].isChoice()) {
				f = failures[last]
			}
		}
		if f == nil {
			f = &failure{path: path}
			failures = append(failures, f)
		}
		f.errs = append(f.errs, e)
		for _, pos := range userPositions(e) {
			if !slices.Contains(f.positions, pos) {
				f.positions = append(f.positions, pos)
			}
		}
	}
	return failures
}

// repeats reports whether f is only the failure cause again, reached through a reference.
func (f *failure) repeats(cause *failure) bool {
	return len(cause.positions) > 0 && len(f.positions) > len(cause.positions) &&
		!slices.ContainsFunc(cause.positions, func(p token.Pos) bool { return !slices.Contains(f.positions, p) }) &&
		describe(f.errs[0]) == describe(cause.errs[0])
}

func (f *failure) isChoice() bool { return strings.Contains(describe(f.errs[0]), "empty disjunction") }

// choices folds the branches of a failed disjunction into one list of what it allows.
func (f *failure) choices() (message, remedy string) {
	var operands []string
	count, branches := map[string]int{}, 0
	for _, e := range f.errs[1:] {
		format, args := e.Msg()
		if strings.HasPrefix(format, "conflicting values") && len(cuePath(e)) == len(f.path) {
			branches++
			for _, arg := range args[:2] {
				operands = append(operands, fmt.Sprint(arg))
				count[fmt.Sprint(arg)]++
			}
		}
	}
	// The value that was written is the one that every branch conflicts with.
	i := slices.IndexFunc(operands, func(operand string) bool { return count[operand] == branches })
	if branches < 2 || branches < len(f.errs)-1 || i < 0 || len(strings.Join(operands, "")) > 400 {
		return "the value fits none of the choices that this project's CUE allows", "make it fit one of them"
	}
	written := operands[i]
	allowed := slices.DeleteFunc(operands, func(operand string) bool { return operand == written })
	return written + " is not allowed by this project's CUE", "use one of: " + strings.Join(allowed, ", ")
}

func (c *converter) finding(f *failure, n *tree.Node, shared map[token.Pos]int) diag.Finding {
	message, remedy := describe(f.errs[0]), ""
	at, field := c.declared().find(f.path, token.NoPos), ""
	if len(f.path) > 0 {
		field = f.path[len(f.path)-1]
	}
	switch {
	case f.isChoice():
		message, remedy = f.choices()
	case strings.Contains(message, "mismatched types") && strings.Contains(message, "list") &&
		strings.Contains(message, "struct"):
		remedy = "write it the same way in both places; " + keyedRemedy(field)
	case strings.HasPrefix(message, "field not allowed"):
		message = fmt.Sprintf("%s is not allowed, because a #Definition allows only the fields that it lists", field)
		remedy = "to add fields to a helper, start its name with _ in place of #; otherwise correct the field's name"
	case strings.HasPrefix(message, "field is required"):
		remedy = "add " + field + ": …"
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
		if pos := f.errs[0].Position(); pos.IsValid() && !inSchema(pos) {
			at = pos
		}
	case strings.Contains(message, "; "): // one of the schema's own messages
		message, remedy, _ = strings.Cut(message, "; ")
	}
	pos := n.Pos
	if !at.IsValid() && len(f.positions) > 0 {
		at = f.positions[len(f.positions)-1]
	}
	if at.IsValid() {
		pos = position(at)
	}
	return ruleEvaluation.At(pos, f.path.String(), message+f.otherLines(pos)).WithRemedy(remedy)
}

// otherLines names the other lines that take part in a failure.
func (f *failure) otherLines(at diag.Pos) string {
	var lines []string
	for _, p := range f.positions {
		pos := position(p)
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
