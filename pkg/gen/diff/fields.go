package diff

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// field is one difference. Its path names list items by their keys, where they have them.
type field struct {
	kind     string
	path     tree.Path
	old, now *tree.Node
	// reordered is true for a list that keeps its items and changes their order.
	reordered bool
}

func (f field) under(prefix ...string) bool {
	_, ok := f.path.CutPrefix(prefix)
	return ok
}

func (f field) String() string {
	name := shorten(f.kind, f.path)
	switch {
	case f.reordered:
		return name + ": the order changes"
	case f.old == nil:
		return name + ": added " + brief(f.now)
	case f.now == nil:
		return name + ": removed " + brief(f.old)
	}
	return name + ": " + brief(f.old) + " → " + brief(f.now)
}

// shorten names a field as the input does, or else drops the levels of its path that every field has.
func shorten(kind string, path tree.Path) string {
	table, common := mapping.PodOwner, []string{"spec.", "metadata."}
	switch kind {
	case "Fleet":
		table = mapping.Fleet
	case "FleetAutoscaler":
		common = append([]string{"spec.policy.chain.", "spec.policy."}, common...)
	}
	if input, rest, found := table.Find(path); found {
		return strings.TrimPrefix(input.Input.To(rest...).String(), "pod.")
	}
	name := path.String()
	if kind == "FleetAutoscaler" {
		name = strings.NewReplacer(".schedule.policy.", ".", ".schedule.activePeriod.startCron", ".cron",
			".schedule.activePeriod.timezone", ".timeZone", ".schedule.activePeriod.", ".", ".schedule.", ".").Replace(name)
	}
	for _, prefix := range common {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			return rest
		}
	}
	return name
}

// brief writes a value in at most a line. Text that could be taken for something else keeps its quotes.
func brief(n *tree.Node) string {
	text := []rune(diag.Redact(string(n.JSON())))
	if n.Kind == tree.String && n.Text != "" && strings.TrimSpace(n.Text) == n.Text {
		text = []rune(diag.Redact(n.Text))
	}
	const most = 200 // an image with a digest fits
	if len(text) > most {
		return string(text[:most]) + "…"
	}
	return string(text)
}

// fields lists what differs between two objects, apart from equivalent values such as 1024Mi and 1Gi.
func fields(old, now *manifest.Object) []field {
	if old == now || tree.Equal(old.Node, now.Node) {
		return nil
	}
	w, from, to := walker{kind: now.Kind}, asStored(old), asStored(now)
	if now.Kind == "FleetAutoscaler" && (from.Has("spec", "policy", "chain") || to.Has("spec", "policy", "chain")) {
		// Each schedule is shown field by field, and the first or last one does not hide the policy beside it.
		w.openStructs = true
		asChain(from.Get("spec", "policy"))
		asChain(to.Get("spec", "policy"))
	}
	w.compare(nil, from, to)
	return slices.DeleteFunc(w.found, func(f field) bool {
		// The blocks of a new or removed entry of the chain show its type.
		return w.openStructs && f.under("spec", "policy") && f.path[len(f.path)-1] == "type" && (f.old == nil || f.now == nil)
	})
}

// asChain rewrites a plain policy as the chain that it becomes the fallback of when it gets a schedule.
func asChain(policy *tree.Node) {
	if !policy.Has() || policy.Has("chain") {
		return
	}
	entry := &tree.Node{Kind: tree.Map, Kids: policy.Kids}
	entry.Default(model.FallbackID, "id")
	policy.Kids = []*tree.Node{{Kind: tree.List, Key: "chain", Kids: []*tree.Node{entry}}}
	policy.Default("Chain", "type")
}

// EachDifference visits every value that differs between two objects, apart from equivalent values.
// A value is nil on the side that lacks it. A struct that only one side has is visited field by field.
func EachDifference(old, now *manifest.Object, visit func(path tree.Path, from, to *tree.Node)) {
	w := walker{kind: now.Kind, openStructs: true}
	w.compare(nil, asStored(old), asStored(now))
	for _, f := range w.found {
		visit(f.path, f.old, f.now)
	}
}

// asStored fills in the defaults that the cluster would, so that writing one out is no change.
// Those of a Fleet's template are left to its digest.
func asStored(o *manifest.Object) *tree.Node {
	n := o.Node.Clone()
	if metadata := n.Get("metadata"); metadata != nil {
		metadata.Kids = slices.DeleteFunc(metadata.Kids, func(kid *tree.Node) bool { return kid.Key == "namespace" })
	}
	mapping.FillStoredDefaults(n)
	return n
}
