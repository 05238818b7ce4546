package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

// field is a path in an object. It is a linked list, so that a path that is never reported is cheap. Nil is the
// object's root.
type field struct {
	parent *field
	// dotted holds one or more field names, or with literal a map's key. If it is empty, the field is a list item.
	dotted  string
	literal bool
	index   int
}

func root(dotted string) *field          { return &field{dotted: dotted} }
func (f *field) to(dotted string) *field { return &field{parent: f, dotted: dotted} }
func (f *field) key(key string) *field   { return &field{parent: f, dotted: key, literal: true} }
func (f *field) item(index int) *field   { return &field{parent: f, index: index} }

func (f *field) path() tree.Path {
	switch {
	case f == nil:
		return nil
	case f.literal:
		return append(f.parent.path(), f.dotted)
	case f.dotted == "":
		return append(f.parent.path(), strconv.Itoa(f.index))
	}
	return append(f.parent.path(), strings.Split(f.dotted, ".")...)
}

// report is a finding that is being built. say completes it.
type report struct {
	c        *check
	rule     diag.Rule
	paths    []tree.Path
	remedy   string
	cause    string
	severity diag.Severity
}

// at starts a finding of the present rule. also names the other fields that share the fault.
func (c *check) at(f *field, also ...*field) report {
	paths := []tree.Path{f.path()}
	for _, other := range also {
		paths = append(paths, other.path())
	}
	return c.report(*c.rule, paths...)
}

func (c *check) report(rule diag.Rule, paths ...tree.Path) report {
	return report{c: c, rule: rule, paths: paths, severity: rule.Severity}
}

// fix replaces the rule's remedy, unless remedy is empty.
func (r report) fix(remedy string) report {
	r.remedy = cmp.Or(remedy, r.remedy)
	return r
}

// once makes one finding of all those that name the same cause.
func (r report) once(cause ...string) report {
	r.cause = strings.Join(cause, "/")
	return r
}

// errorIf makes the finding an error or a warning, whatever the rule's usual severity.
func (r report) errorIf(certain bool) report {
	r.severity = diag.Warning
	if certain {
		r.severity = diag.Error
	}
	return r
}

// say records the finding, unless it only follows from an error that is recorded already.
func (r report) say(format string, args ...any) {
	o := r.c.self
	// A trial copies its Fleet's template. What can be waived is reported on the Fleet alone, so one waiver is enough.
	trial := r.c.set.Generated && o.IsTrial()
	if slices.ContainsFunc(r.paths, o.hasErrorAt) || trial && (r.severity == diag.Warning || r.rule.Policy) {
		return
	}
	// A waived error must not hide one that a cluster would not tolerate.
	if r.severity == diag.Error && !r.rule.Policy {
		if o.errorPaths == nil {
			o.errorPaths = map[string]bool{}
		}
		o.errorPaths[r.paths[0].String()] = true
	}
	if text := o.Node.Str(r.paths[0]...); placeholder(text) &&
		(r.rule.ID == wrongType.ID || r.rule.ID == invalidValue.ID || r.rule.ID == "invalid-name") {
		r.remedy = "this looks like an unrendered placeholder: fill it in, or validate the rendered file"
	}
	pos, path := o.Locate(r.paths[0], r.paths[1:]...)
	finding := r.rule.At(pos, path, fmt.Sprintf(format, args...)).WithRemedy(r.remedy)
	finding.Severity, finding.Cause = r.severity, r.cause
	if o.Kind != "" {
		finding.Object = o.String()
	}
	r.c.findings = append(r.c.findings, finding)
}

func (o *object) hasErrorAt(path tree.Path) bool {
	for ; len(o.errorPaths) > 0 && len(path) > 0; path = path[:len(path)-1] {
		if o.errorPaths[path.String()] {
			return true
		}
	}
	return false
}

// placeholder reports whether text seems meant to be filled in by another tool.
func placeholder(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "{{") || strings.HasPrefix(text, "$") ||
		strings.Contains(text, "<") && strings.Contains(text, ">")
}

// requireFormat reports text, at a field, unless it has the named format. It returns whether it has.
func (c *check) requireFormat(name, text string, at *field) bool {
	f := c.schemas.Format(name)
	ok := f.AcceptsText(text)
	if !ok {
		c.at(at).fix(f.Remedy).say("%s is not %s", quoted(text), f.Name)
	}
	return ok
}

func (c *check) hasFormat(name, text string) bool { return c.schemas.Format(name).AcceptsText(text) }
