package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/appset"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// Run is one run over a Set. self is the present object, and rule is the present rule.
type Run struct {
	*Validator
	Set      Set
	Cluster  Cluster
	index    index
	Self     *Object
	Rule     *diag.Rule
	Findings diag.Findings
}

// Object is what one run knows about an object.
type Object struct {
	*manifest.Object
	// CreatedIn is where the object is created, even if its metadata names none.
	CreatedIn string
	// WellFormed is true once its shape has been checked and can be relied on.
	WellFormed bool
	// Value points to its Go value, if it is well formed and of a kind that has one.
	Value any
	Pod   *Pod
	// Encoded is value written out again, once a rule has asked for it.
	Encoded *tree.Node
	// expansion is the Applications of an ApplicationSet, once a rule has asked for them.
	expansion *appset.Expansion
	// errorPaths are the fields that have an error already.
	errorPaths map[string]bool
}

func (c *Run) namespaceOf(o *manifest.Object) string {
	if c.ClusterScoped(o) {
		return ""
	}
	if o.Namespace == "" && c.Set.Application != nil {
		return c.Set.Application.Spec.Destination.Namespace
	}
	return cmp.Or(o.Namespace, "default")
}

// Field is a path in an object. It is a linked list, so that a path that is never reported is cheap. Nil is the
// object's root.
type Field struct {
	Parent *Field
	// Dotted holds one or more field names, or with literal a map's key. If it is empty, the field is a list item.
	Dotted  string
	literal bool
	index   int
}

// Root returns a field at the top of the object, such as "spec.replicas".
func Root(dotted string) *Field { return &Field{Dotted: dotted} }

// To returns a field below this one.
func (f *Field) To(dotted string) *Field { return &Field{Parent: f, Dotted: dotted} }

// Key returns an entry of this map. The key may have dots in it.
func (f *Field) Key(key string) *Field { return &Field{Parent: f, Dotted: key, literal: true} }

// Item returns an item of this list.
func (f *Field) Item(index int) *Field { return &Field{Parent: f, index: index} }

// Path spells the field out.
func (f *Field) Path() tree.Path {
	switch {
	case f == nil:
		return nil
	case f.literal:
		return append(f.Parent.Path(), f.Dotted)
	case f.Dotted == "":
		return append(f.Parent.Path(), strconv.Itoa(f.index))
	}
	return append(f.Parent.Path(), strings.Split(f.Dotted, ".")...)
}

// Report is a finding that is being built. say completes it.
type Report struct {
	c        *Run
	rule     diag.Rule
	paths    []tree.Path
	remedy   string
	cause    string
	severity diag.Severity
}

// At starts a finding of the present rule. also names the other fields that share the fault.
func (c *Run) At(f *Field, also ...*Field) Report {
	paths := []tree.Path{f.Path()}
	for _, other := range also {
		paths = append(paths, other.Path())
	}
	return c.Report(*c.Rule, paths...)
}

// Report starts a finding of any rule. The first path is at fault, and the others share the fault.
func (c *Run) Report(rule diag.Rule, paths ...tree.Path) Report {
	return Report{c: c, rule: rule, paths: paths, severity: rule.Severity}
}

// Fix replaces the rule's remedy, unless remedy is empty.
func (r Report) Fix(remedy string) Report {
	r.remedy = cmp.Or(remedy, r.remedy)
	return r
}

// Once makes one finding of all those that name the same cause.
func (r Report) Once(cause ...string) Report {
	r.cause = strings.Join(cause, "/")
	return r
}

// ErrorIf makes the finding an error or a warning, whatever the rule's usual severity.
func (r Report) ErrorIf(certain bool) Report {
	r.severity = diag.Warning
	if certain {
		r.severity = diag.Error
	}
	return r
}

// Say records the finding, unless it only follows from an error that is recorded already.
func (r Report) Say(format string, args ...any) {
	o := r.c.Self
	if slices.ContainsFunc(r.paths, o.hasErrorAt) {
		return
	}
	// A waived error must not hide one that a cluster would not tolerate.
	if r.severity == diag.Error && !r.rule.Policy {
		if o.errorPaths == nil {
			o.errorPaths = map[string]bool{}
		}
		o.errorPaths[r.paths[0].String()] = true
	}
	if text := o.Node.Str(r.paths[0]...); Placeholder(text) &&
		(r.rule.ID == wrongType.ID || r.rule.ID == invalidValue.ID || r.rule.ID == "invalid-name") {
		r.remedy = "this looks like an unrendered placeholder: fill it in, or validate the rendered file"
	}
	pos, path := o.Locate(r.paths[0], r.paths[1:]...)
	finding := r.rule.At(pos, path, fmt.Sprintf(format, args...)).WithRemedy(r.remedy)
	finding.Severity, finding.Cause = r.severity, r.cause
	if o.Kind != "" {
		finding.Object = o.String()
	}
	r.c.Findings = append(r.c.Findings, finding)
}

func (o *Object) hasErrorAt(path tree.Path) bool {
	for ; len(o.errorPaths) > 0 && len(path) > 0; path = path[:len(path)-1] {
		if o.errorPaths[path.String()] {
			return true
		}
	}
	return false
}

// Placeholder reports whether text seems meant to be filled in by another tool.
func Placeholder(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "{{") || strings.HasPrefix(text, "$") ||
		strings.Contains(text, "<") && strings.Contains(text, ">")
}

// RequireFormat returns whether text has the named format, and reports a finding at the field if the text does not.
func (c *Run) RequireFormat(name, text string, at *Field) bool {
	f := c.Schemas.Format(name)
	ok := f.AcceptsText(text)
	if !ok {
		c.At(at).Fix(f.Remedy).Say("%s is not %s", Quoted(text), f.Name)
	}
	return ok
}

// HasFormat reports whether text has one of kubeschema's named formats.
func (c *Run) HasFormat(name, text string) bool { return c.Schemas.Format(name).AcceptsText(text) }
