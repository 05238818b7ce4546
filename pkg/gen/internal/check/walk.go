package check

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

// walk holds an object's fields, whose types are right, to their constraints.
type walk struct {
	c *check
	// path is where the walk stands.
	path       tree.Path
	kubernetes int
	// ownCRD says that the user's CRD decides how large a list may be.
	ownCRD bool
	// laxBelow leads to the pod spec of an Agones object in a plain file.
	laxBelow tree.Path
	// incomplete is set once something is missing that the rules would rely on.
	incomplete bool
}

func (w *walk) report(rule diag.Rule, below ...string) report {
	return w.c.report(rule, w.path.To(below...))
}

func (w *walk) value(n *tree.Node, p *plan) {
	if p == nil || n.Kind == tree.Null {
		return
	}
	for _, kid := range n.Kids {
		w.path = append(w.path, kid.Key)
		switch k := p.fields[kid.Key]; {
		case kid.Kind == tree.Null && p.list:
			w.incomplete = true
			w.report(wrongType).fix("remove it, or fill it in").say("the list item is empty")
		case p.fields == nil:
			w.value(kid, p.elem)
		case k != nil && present(kid, k.builtin):
			w.field(kid, k)
		}
		w.path = w.path[:len(w.path)-1]
	}
	if p.fields != nil {
		w.structure(n, p)
	}
}

func present(n *tree.Node, builtin bool) bool {
	return n != nil && n.Kind != tree.Null && (!builtin || n.Kind != tree.String || n.Text != "")
}

func (w *walk) structure(n *tree.Node, p *plan) {
	for _, name := range p.required {
		if !present(n.Get(name), p.fields[name].builtin) {
			w.incomplete = true
			w.report(missingField, name).fix(oneOf(p.fields[name].enum)).say("%s is required", name)
		}
	}
	chosen := ""
	for _, name := range p.choices {
		if !present(n.Get(name), true) {
			continue
		}
		if chosen != "" {
			w.c.report(invalidValue, w.path.To(name), w.path.To(chosen)).fix("keep one of them").say("%s and %s cannot both be set", chosen, name)
		}
		chosen = name
	}
	if chosen == "" && len(p.choices) > 0 {
		w.incomplete = true
		w.report(missingField).fix("set one of them").say("one of these is required: %s", strings.Join(p.choices, ", "))
	}
	if p.agreement != nil {
		if name, message := p.agreement(n); message != "" {
			w.report(invalidValue, name).say("%s", message)
		}
	}
}

func oneOf(values []string) string { return diag.Suggest("", values) }

func (w *walk) field(n *tree.Node, k *constraint) {
	if k.since > w.kubernetes {
		w.report(kubernetesTooOld).say("%s came with Kubernetes 1.%d, but this cluster knows the pod fields of 1.%d", n.Key, k.since, w.kubernetes)
		return
	}
	if k.min > math.MinInt64 || k.max < math.MaxInt64 {
		w.bounds(n, k)
	}
	switch {
	case n.Kind == tree.List:
		w.items(n, k)
	case n.Kind == tree.Map && k.format != nil:
		w.entries(n, k.format)
	case n.Kind != tree.Map:
		w.scalar(n, k)
	}
	w.value(n, k.of)
}

func (w *walk) bounds(n *tree.Node, k *constraint) {
	size, unit := float64(len(n.Kids)), " entries"
	switch n.Kind {
	case tree.String:
		size, unit = float64(utf8.RuneCountInString(n.Text)), " characters"
	case tree.Int, tree.Float:
		size, _ = strconv.ParseFloat(n.Text, 64)
		unit = ""
	}
	limit, side := k.min, "least"
	if size > float64(k.max) && !w.ownCRD {
		limit, side = k.max, "most"
	} else if size >= float64(k.min) {
		return
	}
	switch remedy := fmt.Sprintf("use at %s %d%s", side, limit, unit); {
	case unit == "":
		w.report(invalidValue).fix(remedy).say("%s is %s, but must be at %s %d", n.Key, n.Text, side, limit)
	case size == 0:
		w.incomplete = true
		w.report(invalidValue).fix("fill it in").say("%s is empty", n.Key)
	default:
		w.report(invalidValue).fix(remedy).say("%s has %.0f%s, but may have at %s %d", n.Key, size, unit, side, limit)
	}
}

func (w *walk) scalar(n *tree.Node, k *constraint, below ...string) {
	if k.enum != nil && !slices.Contains(k.enum, n.Text) {
		w.report(invalidValue, below...).fix(diag.Suggest(n.Text, k.enum)).say("%s is not a choice for %s", n.Describe(), w.path[len(w.path)-1])
	}
	if k.format != nil && (n.Text != "" || k.builtin) && !k.format.accepts(n) {
		w.misfit(n, k.format, below...)
	}
}

// misfit reports a value that lacks its format. Agones takes a placeholder in
// the pod's spec, so in a file that may yet be rendered that is only a warning.
func (w *walk) misfit(n *tree.Node, f *format, below ...string) {
	_, inPod := w.path.CutPrefix(w.laxBelow)
	w.report(invalidValue, below...).errorIf(w.laxBelow == nil || !inPod || !placeholder(n.Text)).
		fix(f.remedy).say("%s is not %s", n.Describe(), f.name)
}

func (w *walk) items(list *tree.Node, k *constraint) {
	if k.enum != nil || k.format != nil {
		for _, item := range list.Kids {
			w.scalar(item, k, item.Key)
		}
	}
	if k.unique == nil || len(list.Kids) < 2 {
		return
	}
	key := tree.ParsePath(*k.unique)
	for i := range repeats(list.Kids, func(item *tree.Node) string { return item.Str(key...) }) {
		item := list.Kids[i]
		w.report(invalidValue, tree.Path{item.Key}.To(key...)...).fix("change or remove one of them").
			say("%s is in %s twice", item.Get(key...).Describe(), list.Key)
	}
}

// entries checks the keys of a map against a format, and its values against that format's own.
func (w *walk) entries(n *tree.Node, f *format) {
	for _, entry := range n.Kids {
		if !f.acceptsText(entry.Key) {
			w.report(invalidValue, entry.Key).fix(f.remedy).say("%s is not %s", quoted(entry.Key), f.name)
		} else if f.values != nil && !f.values.accepts(entry) {
			w.misfit(entry, f.values, entry.Key)
		}
	}
}

// repeats yields the index of each item whose key an earlier item has. Zero keys do not count.
func repeats[T any, K comparable](items []T, key func(T) K) iter.Seq[int] {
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
