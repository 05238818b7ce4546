package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// check is one run over a Set. It stands at one object and one rule at a time.
type check struct {
	*Validator
	set      Set
	cluster  cluster
	index    index
	self     *object
	rule     *diag.Rule
	findings diag.Findings
}

// object is what one run knows about an object.
type object struct {
	*manifest.Object
	// namespace is where it lands, though it may not say so itself.
	namespace string
	// sound is true once its shape has been checked and can be relied on.
	sound bool
	// value points to its Go value, if it is sound and of a kind that has one.
	value any
	pod   *pod
	// encoded is value written out again, once a rule has asked for it.
	encoded *tree.Node
	// expansion is the Applications of an ApplicationSet, likewise.
	expansion *expansion
	// faults are the fields that have an error already.
	faults map[string]bool
}

func (c *check) namespaceOf(o *manifest.Object) string {
	if c.clusterScoped(o) {
		return ""
	}
	if o.Namespace == "" && c.set.Application != nil {
		return c.set.Application.Spec.Destination.Namespace
	}
	return cmp.Or(o.Namespace, "default")
}

// field is a path that costs little until it is reported. Nil is the object's root.
type field struct {
	parent *field
	// dotted holds one or more field names, or with literal a map's key. If it is empty, index counts.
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

// report is a finding in the making.
type report struct {
	c        *check
	rule     diag.Rule
	paths    []tree.Path
	remedy   string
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
	// A trial is a copy of its Fleet's template, so a waiver for the Fleet must leave nothing behind.
	trial := r.c.set.Generated && o.Kind == "GameServer" && o.Annotation(argocd.HookAnnotation) != ""
	if slices.ContainsFunc(r.paths, o.faulty) || trial && (r.severity == diag.Warning || r.rule.Policy) {
		return
	}
	// A waived error must not hide one that a cluster would not tolerate.
	if r.severity == diag.Error && !r.rule.Policy {
		if o.faults == nil {
			o.faults = map[string]bool{}
		}
		o.faults[r.paths[0].String()] = true
	}
	if text := o.Node.Str(r.paths[0]...); placeholder(text) && (r.rule.ID == wrongType.ID || r.rule.ID == invalidValue.ID || r.rule.ID == "invalid-name") {
		r.remedy = "this looks like an unrendered placeholder: fill it in, or validate the rendered file"
	}
	pos, path := o.Locate(r.paths[0], r.paths[1:]...)
	finding := r.rule.At(pos, path, fmt.Sprintf(format, args...)).WithRemedy(r.remedy)
	finding.Severity = r.severity
	if o.Kind != "" {
		finding.Object = o.String()
	}
	r.c.findings = append(r.c.findings, finding)
}

func (o *object) faulty(path tree.Path) bool {
	for ; len(o.faults) > 0 && len(path) > 0; path = path[:len(path)-1] {
		if o.faults[path.String()] {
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
