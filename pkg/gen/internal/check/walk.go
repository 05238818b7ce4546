package check

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/kubeschema"
	"fleetgen/pkg/gen/internal/tree"
)

// walk checks an object's fields against their constraints. The fields' types have been checked already.
type walk struct {
	c *Run
	// path is the field that is being checked.
	path       tree.Path
	kubernetes int
	// ownCRD says that the user's CRD decides how large a list may be.
	ownCRD bool
	// podSpec leads to the pod spec of an Agones object in a plain file, where a placeholder is only a warning.
	podSpec tree.Path
	// incomplete is set once something is missing that the rules would rely on.
	incomplete bool
}

func (w *walk) report(rule diag.Rule, below ...string) Report {
	return w.c.Report(rule, w.path.To(below...))
}

func (w *walk) value(n *tree.Node, p *kubeschema.Schema) {
	if p == nil || n.Kind == tree.Null {
		return
	}
	for _, kid := range n.Kids {
		w.path = append(w.path, kid.Key)
		switch k := p.Fields[kid.Key]; {
		case kid.Kind == tree.Null && p.List:
			w.incomplete = true
			w.report(wrongType).Fix("remove it, or fill it in").Say("the list item is empty")
		case p.Fields == nil:
			w.value(kid, p.Elem)
		case k != nil && kubeschema.Present(kid, k.EmptyIsUnset):
			w.field(kid, k)
		}
		w.path = w.path[:len(w.path)-1]
	}
	if p.Fields != nil {
		w.structure(n, p)
	}
}

func (w *walk) structure(n *tree.Node, p *kubeschema.Schema) {
	for _, name := range p.Required {
		if !kubeschema.Present(n.Get(name), p.Fields[name].EmptyIsUnset) {
			w.incomplete = true
			w.report(missingField, name).Fix(oneOf(p.Fields[name].Enum)).Say("%s is required", name)
		}
	}
	chosen := ""
	for _, name := range p.Choices {
		if !kubeschema.Present(n.Get(name), true) {
			continue
		}
		if chosen != "" {
			w.c.Report(invalidValue, w.path.To(name), w.path.To(chosen)).Fix("keep one of them").
				Say("%s and %s cannot both be set", chosen, name)
		}
		chosen = name
	}
	if chosen == "" && len(p.Choices) > 0 {
		w.incomplete = true
		w.report(missingField).Fix("set one of them").Say("one of these is required: %s", strings.Join(p.Choices, ", "))
	}
	for _, rule := range p.CrossFields {
		if at, message := rule(n); message != "" {
			below := strings.Split(at, ".")
			w.invalid(n.Str(below...), below...).Say("%s", message)
		}
	}
}

// Has reports whether a field is set to something other than an empty value.
func Has(n *tree.Node, path ...string) bool { return kubeschema.Present(n.Get(path...), true) }

func oneOf(values []string) string { return diag.Suggest("", values) }

func (w *walk) field(n *tree.Node, k *kubeschema.Constraint) {
	if k.Since > w.kubernetes {
		w.report(kubernetesTooOld).
			Say("%s came with Kubernetes 1.%d, but this cluster knows the pod fields of 1.%d", n.Key, k.Since, w.kubernetes)
		return
	}
	if k.NotEmpty && n.Kind == tree.String && n.Text == "" {
		w.report(invalidValue).Fix("fill it in, or remove it").Say("%s may be left out, but not empty", n.Key)
	}
	if k.Min > math.MinInt64 || k.Max < math.MaxInt64 {
		w.bounds(n, k)
	}
	switch {
	case n.Kind == tree.List:
		w.items(n, k)
	case n.Kind == tree.Map && k.Format != nil:
		w.entries(n, k.Format)
	case n.Kind != tree.Map:
		w.scalar(n, k)
	}
	w.value(n, k.Of)
}

func (w *walk) bounds(n *tree.Node, k *kubeschema.Constraint) {
	size, unit := float64(len(n.Kids)), " entries"
	switch n.Kind {
	case tree.String:
		size, unit = float64(utf8.RuneCountInString(n.Text)), " characters"
	case tree.Int, tree.Float:
		size, _ = strconv.ParseFloat(n.Text, 64)
		unit = ""
	}
	limit, side, most := k.Min, "least", k.Max
	// The Agones chart decides how long a server's list may be.
	if len(w.path) > 3 && w.path[len(w.path)-3] == "lists" && most == agones.DefaultCapacity {
		most = cmp.Or(w.c.Cluster.Chart.ListMaxItems, most)
	}
	if size > float64(most) && !w.ownCRD {
		limit, side = most, "most"
	} else if size >= float64(k.Min) {
		return
	}
	remedy := fmt.Sprintf("use at %s %d%s", side, limit, unit)
	switch {
	case unit == "":
		w.report(invalidValue).Fix(remedy).Say("%s is %s, but must be at %s %d", n.Key, n.Text, side, limit)
	case size == 0:
		w.incomplete = true
		w.report(invalidValue).Fix("fill it in").Say("%s is empty", n.Key)
	default:
		w.report(invalidValue).Fix(remedy).Say("%s has %.0f%s, but may have at %s %d", n.Key, size, unit, side, limit)
	}
}

func (w *walk) scalar(n *tree.Node, k *kubeschema.Constraint, below ...string) {
	if k.Enum != nil && !slices.Contains(k.Enum, n.Text) {
		w.report(invalidValue, below...).Fix(diag.Suggest(n.Text, k.Enum)).
			Say("%s is not a choice for %s", n.Describe(), w.path[len(w.path)-1])
	}
	if k.Format != nil && (n.Text != "" || k.EmptyIsUnset) && !k.Format.Accepts(n) {
		w.wrongFormat(n, k.Format, below...)
	}
}

// invalid starts a finding about a value. Agones takes a placeholder in the pod's spec,
// so in a file that may yet be rendered that is only a warning.
func (w *walk) invalid(text string, below ...string) Report {
	_, inPod := w.path.CutPrefix(w.podSpec)
	return w.report(invalidValue, below...).ErrorIf(w.podSpec == nil || !inPod || !Placeholder(text))
}

func (w *walk) wrongFormat(n *tree.Node, f *kubeschema.Format, below ...string) {
	w.invalid(n.Text, below...).Fix(f.Remedy).Say("%s is not %s", n.Describe(), f.Name)
}

func (w *walk) items(list *tree.Node, k *kubeschema.Constraint) {
	if k.Enum != nil || k.Format != nil {
		for _, item := range list.Kids {
			w.scalar(item, k, item.Key)
		}
	}
	if k.Unique == nil || len(list.Kids) < 2 {
		return
	}
	key := tree.ParsePath(*k.Unique)
	for i := range Repeats(list.Kids, func(item *tree.Node) string { return item.Str(key...) }) {
		item := list.Kids[i]
		w.report(invalidValue, tree.Path{item.Key}.To(key...)...).Fix("change or remove one of them").
			Say("%s is in %s twice", item.Get(key...).Describe(), list.Key)
	}
}

// entries checks the keys of a map against a format, and its values against that format's own.
func (w *walk) entries(n *tree.Node, f *kubeschema.Format) {
	for _, entry := range n.Kids {
		if !f.AcceptsText(entry.Key) {
			w.report(invalidValue, entry.Key).Fix(f.Remedy).Say("%s is not %s", Quoted(entry.Key), f.Name)
		} else if f.Values != nil && !f.Values.Accepts(entry) {
			w.wrongFormat(entry, f.Values, entry.Key)
		}
	}
}

// Repeats yields the index of each item whose key an earlier item has. Zero keys do not count.
func Repeats[T any, K comparable](items []T, key func(T) K) iter.Seq[int] {
	return func(yield func(int) bool) {
		if len(items) < 2 {
			return
		}
		var zero K
		seen := map[K]bool{}
		for i, item := range items {
			k := key(item)
			if seen[k] && k != zero && !yield(i) {
				return
			}
			seen[k] = true
		}
	}
}

// StepSize reads a step as Agones does, for which any string is a percentage. One that is not a number gives 0.
func StepSize(step intstr.IntOrString) (size int64, share bool) {
	if step.Type == intstr.Int {
		return int64(step.IntVal), false
	}
	size, _ = strconv.ParseInt(strings.ReplaceAll(step.StrVal, "%", ""), 10, 32)
	return size, true
}
