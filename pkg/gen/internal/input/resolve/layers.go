package resolve

import (
	"cmp"
	"fmt"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// entries holds what each scope says of one workload: the top level, the environment, the region and the cluster.
type entries [4]*tree.Node

// removed reports whether the last scope that names the workload sets it to null.
func (e entries) removed() bool {
	last := cmp.Or(e[3], e[2], e[1], e[0])
	return last != nil && last.Kind == tree.Null
}

// entriesOf gathers the entries of every workload of a collection. A workload that is removed
// and then defined again starts afresh.
func (w *workloads) entriesOf(collection string) map[string]entries {
	all := map[string]entries{}
	for i, scope := range append([]*tree.Node{w.shared()}, w.scopes...) {
		named := scope.Get(collection)
		if named != nil && named.Kind == tree.Null {
			for key, e := range all {
				e[i] = named
				all[key] = e
			}
		}
		for _, n := range named.Children() {
			e := all[n.Key]
			if e.removed() && n.Kind != tree.Null {
				e = entries{}
			}
			e[i] = n
			all[n.Key] = e
		}
	}
	return all
}

// stack is one workload's layers, and what they merge to.
type stack struct {
	key   string
	place *place
	// steps[i] is the result of merging the layers up to layers[i].
	layers, steps []*tree.Node
	merged        *tree.Node
	// choices says how each container came by its image.
	choices []model.Choice
}

func (s *stack) push(layer *tree.Node) {
	if layer != nil {
		s.merged = merge(s.merged, layer, s.place)
		s.layers, s.steps = append(s.layers, layer), append(s.steps, s.merged)
	}
}

// fork returns a stack for another workload, which starts with the layers of s.
func (s stack) fork(key string) stack {
	s.key, s.layers, s.steps = key, slices.Clip(s.layers), slices.Clip(s.steps)
	return s
}

// stack merges what each scope says of a workload, and then its builds and pins.
// The result is false if a mistake prevents that.
func (w *workloads) stack(collection, key string, own entries) (stack, bool) {
	s, ok := stack{key: key, place: places[collection]}, true
	if collection == "fleets" {
		s, ok = w.fleetStack(key, own)
	} else {
		for _, entry := range own {
			w.checkRemovals(s.merged, entry)
			s.push(entry)
		}
	}
	if !ok || !w.valid && slices.ContainsFunc(s.layers, func(n *tree.Node) bool { return !n.Valid() }) {
		return s, false
	}
	if collection == "fleets" || collection == "services" {
		w.pushImages(&s)
	}
	first := cmp.Or(own[:]...)
	s.merged = &tree.Node{Kind: tree.Map, Key: key, Parent: first.Parent, Pos: first.Pos, Kids: s.merged.Kids}
	return s, w.valid || s.merged.Valid()
}

// checkRemovals reports a null that removes nothing, where an inherited key has nearly the same name.
func (w *workloads) checkRemovals(base, over *tree.Node) {
	if base == nil || base.Kind != tree.Map {
		return
	}
	keyed := []string{
		"env", "ports", "sidecars", "initContainers", "schedules", "counters", "lists", "secretMounts", "configMounts",
	}
	for _, kid := range over.Children() {
		inherited := base.Get(kid.Key)
		if inherited != nil || kid.Kind != tree.Null {
			w.checkRemovals(inherited, kid)
			continue
		}
		// allFleets may remove an entry that only some fleets have.
		if !slices.Contains(keyed, over.Key) || slices.Contains(over.Path(), allFleets) && w.keysInUse()[kid.Key] {
			continue
		}
		others := slices.DeleteFunc(base.Keys(), func(key string) bool { return over.Get(key) != nil })
		if hint := diag.DidYouMean(kid.Key, others); hint != "" {
			w.report(ruleUnknownName, kid, fmt.Sprintf("there is no %q to remove", kid.Key), hint)
		}
	}
}
