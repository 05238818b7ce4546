package diff

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"fleetgen/pkg/gen/internal/tree"
)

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

// keyed compares lists whose items each have a name of their own, and reports whether they do.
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

// byName indexes a list's items, less their names. It returns nil unless each has a name that no other has.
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
