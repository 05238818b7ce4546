package diff

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// field is one difference. The path names a list item by its key, if the item has a key.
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

// walker collects the fields that differ between two trees.
type walker struct {
	kind string
	// openStructs lists each field of a struct that only one side has, and not the struct as a whole.
	openStructs bool
	found       []field
}

func (w *walker) compare(path tree.Path, old, now *tree.Node) {
	if !old.Has() {
		old = nil
	}
	if !now.Has() {
		now = nil
	}
	switch kind := cmp.Or(now, old, &tree.Node{}).Kind; {
	case tree.Equal(old, now):
	case old != nil && now != nil && old.Kind != now.Kind && max(old.Kind, now.Kind) >= tree.List:
		w.found = append(w.found, field{kind: w.kind, path: path, old: old, now: now})
	case kind == tree.Map && (old != nil && now != nil || w.opens(path, cmp.Or(now, old))):
		for _, key := range union(now.Keys(), old.Keys()) {
			w.compare(path.To(key), old.Get(key), now.Get(key))
		}
	case kind == tree.List && w.keyed(path, old, now):
	case old == nil || now == nil || !equivalent(path, old, now):
		w.found = append(w.found, field{kind: w.kind, path: path, old: old, now: now})
	}
}

// opens reports whether a struct that only one side has is listed field by field. That is always so for plain
// collections, such as labels.
func (w *walker) opens(path tree.Path, n *tree.Node) bool {
	if w.openStructs {
		return len(n.Kids) > 0
	}
	collections := []string{"metadata", "labels", "annotations", "nodeSelector", "resources", "requests", "limits", "data"}
	return slices.Contains(collections, path[len(path)-1])
}

// keyed compares two lists item by item: by name if every item has one, and otherwise by position.
// It returns false if the items cannot be paired, so that the caller reports the list as a whole.
func (w *walker) keyed(path tree.Path, old, now *tree.Node) bool {
	oldKeys, oldItems := byName(old)
	nowKeys, nowItems := byName(now)
	if oldItems == nil || nowItems == nil {
		if len(old.Children()) != len(now.Children()) || len(old.Children()) == 0 || old.Kids[0].Kind != tree.Map {
			return false
		}
		for i := range old.Kids {
			w.compare(path.At(i), old.Kids[i], now.Kids[i])
		}
		return true
	}
	for _, key := range union(nowKeys, oldKeys) {
		w.compare(path.To(key), oldItems[key], nowItems[key])
	}
	oldKeys = slices.DeleteFunc(oldKeys, func(key string) bool { return nowItems[key] == nil })
	nowKeys = slices.DeleteFunc(nowKeys, func(key string) bool { return oldItems[key] == nil })
	if !slices.Equal(oldKeys, nowKeys) {
		w.found = append(w.found, field{kind: w.kind, path: path, old: old, now: now, reordered: true})
	}
	return true
}

// byName maps the name of each item of a list to the item's other fields.
// It returns nil if a name is missing or repeated.
func byName(list *tree.Node) (keys []string, items map[string]*tree.Node) {
	items = map[string]*tree.Node{}
	for _, item := range list.Children() {
		name := cmp.Or(item.Get("name"), item.Get("id"))
		if name == nil || name.Text == "" || items[name.Text] != nil {
			return nil, nil
		}
		others := slices.DeleteFunc(slices.Clone(item.Kids), func(kid *tree.Node) bool { return kid == name })
		rest := &tree.Node{Kind: tree.Map, Kids: others}
		if len(rest.Kids) == 1 && rest.Has("value") {
			rest = rest.Kids[0]
		}
		keys, items[name.Text] = append(keys, name.Text), rest
	}
	return keys, items
}

// equivalent reports whether two scalars are one number, quantity, duration or schedule.
func equivalent(path tree.Path, old, now *tree.Node) bool {
	key, within := path[len(path)-1], path[max(0, len(path)-2)]
	isNumber := func(n *tree.Node) bool { return n.Kind == tree.Int || n.Kind == tree.Float }
	switch {
	case old.Kind >= tree.List || slices.Contains([]string{"env", "data", "labels", "annotations"}, within):
	case isNumber(old) && isNumber(now), within == "requests", within == "limits", within == "hard",
		key == "sizeLimit", key == "averageValue":
		a, okA := old.Quantity()
		b, okB := now.Quantity()
		return okA && okB && a.Cmp(b) == 0
	case key == "duration", key == "refreshInterval":
		a, errA := time.ParseDuration(old.Text)
		b, errB := time.ParseDuration(now.Text)
		return errA == nil && errB == nil && a == b
	case key == "startCron":
		return slices.Equal(strings.Fields(old.Text), strings.Fields(now.Text))
	}
	return false
}

// union returns first, followed by what only second has.
func union(first, second []string) []string {
	return slices.Concat(first, without(second, first))
}

func without(items, others []string) []string {
	skip := make(map[string]bool, len(others))
	for _, other := range others {
		skip[other] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return skip[item] })
}
