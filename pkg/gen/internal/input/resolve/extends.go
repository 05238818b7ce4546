package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

const allFleets = model.AllFleets

// fleetLayers is what the fleets of one cluster are built from.
type fleetLayers struct {
	entries map[string]entries
	// common holds, for each scope, the layers that apply to all its fleets.
	common [len(entries{})][]*tree.Node
	// bases remembers the stacks of the fleets that others extend. A nil one has a mistake.
	bases map[string]*stack
	// chain lists the fleets whose extends is being followed, to find cycles.
	chain []string
}

func (w *workloads) newFleetLayers() fleetLayers {
	f := fleetLayers{entries: w.entriesOf("fleets"), bases: map[string]*stack{}}
	for i, scope := range append([]*tree.Node{w.shared()}, w.scopes...) {
		settings := scope
		if i == 0 {
			settings = w.input.Get("project")
		}
		f.common[i] = slices.DeleteFunc([]*tree.Node{
			wrap(settings.Get("nodeSelector"), "pod", "nodeSelector"),
			wrap(settings.Get("trial"), "trial"),
			scope.Get(allFleets),
		}, func(layer *tree.Node) bool { return layer == nil })
	}
	return f
}

// fleetStack merges a fleet's layers. In each scope, those for all fleets come before the fleet's own entry.
//
// A fleet that extends another starts from that one, to which the layers for all fleets have already applied. Applying
// them whole again would undo what the other fleet overrides. So they only replace what this fleet's own entries set.
func (w *workloads) fleetStack(key string, own entries) (stack, bool) {
	s := stack{key: key, place: places["fleets"]}
	extends := extendsOf(own)
	if extends.Has() {
		base := w.base(key, extends)
		if base == nil {
			return s, false
		}
		s = base.fork(key)
	}
	var stated *tree.Node
	for i, entry := range own {
		for _, layer := range w.fleets.common[i] {
			if extends.Has() {
				layer = overlap(stated, layer, s.place)
			}
			w.checkRemovals(s.merged, layer)
			s.push(layer)
		}
		w.checkRemovals(s.merged, entry)
		s.push(entry)
		if extends.Has() {
			stated = merge(stated, entry, s.place)
		}
	}
	return s, true
}

func extendsOf(own entries) *tree.Node {
	return cmp.Or(own[3].Get("extends"), own[2].Get("extends"), own[1].Get("extends"), own[0].Get("extends"))
}

// base returns the stack that the fleet key starts from, or nil if there is a mistake on the way to it.
func (w *workloads) base(key string, extends *tree.Node) *stack {
	f, name := &w.fleets, extends.Text
	if base, known := f.bases[name]; known {
		return base
	}
	f.chain = append(f.chain, key)
	defer func() { f.chain = f.chain[:len(f.chain)-1] }()

	own, exists := f.entries[name]
	switch {
	case extends.Kind == tree.Invalid:
		return nil
	case slices.Contains(f.chain, name):
		w.reportCycle(f.chain[slices.Index(f.chain, name):])
		return nil
	case !exists || cmp.Or(inheritable(own)[:]...) == nil:
		w.reportUnknownBase(key, extends)
		return nil
	}
	var base *stack
	if s, ok := w.fleetStack(name, *inheritable(own)); ok {
		base = &s
	}
	f.bases[name] = base
	return base
}

// inheritable returns a fleet's entries without what belongs to that fleet alone. A scope that removes
// the fleet does not remove those that extend it, so a null is left out too.
func inheritable(own entries) *entries {
	for i, entry := range own {
		if entry != nil && entry.Kind != tree.Invalid {
			own[i] = without(entry, "name", "state", "canary")
		}
		if autoscaler := own[i].Get("autoscaler"); autoscaler.Get("name") != nil {
			own[i].Kids[slices.Index(own[i].Kids, autoscaler)] = without(autoscaler, "name")
		}
	}
	return &own
}

// reportCycle reports at the fleet whose name sorts first, so that a cycle gives one finding wherever it is entered.
func (w *workloads) reportCycle(cycle []string) {
	first := slices.Index(cycle, slices.Min(cycle))
	names := slices.Concat(cycle[first:], cycle[:first+1])
	w.report(ruleExtends, extendsOf(w.fleets.entries[names[0]]),
		"extends goes round in a cycle: "+strings.Join(names, " extends "), "")
}

func (w *workloads) reportUnknownBase(key string, extends *tree.Node) {
	if w.hasInvalidCollection() || slices.ContainsFunc(w.scopes, hasInvalidFleets) {
		return
	}
	if w.defined["fleets"][extends.Text] {
		w.report(ruleUnknownName, extends, fmt.Sprintf("the fleet %q is not defined for this region", extends.Text),
			`define it in the top-level fleets, with state: "absent" if it should not run everywhere`)
		return
	}
	others := slices.DeleteFunc(slices.Collect(maps.Keys(w.fleets.entries)), func(k string) bool { return k == key })
	w.report(ruleUnknownName, extends, fmt.Sprintf("there is no fleet %q to extend", extends.Text),
		diag.Suggest(extends.Text, others))
}

// hasInvalidFleets reports whether a scope's fleets were refused whole, so that their names are unknown.
func hasInvalidFleets(scope *tree.Node) bool {
	fleets, _ := scope.Nearest(tree.Path{"fleets"})
	return fleets != nil && fleets.Kind == tree.Invalid
}

// MergedFleet returns what the layers of a fleet add up to in a region, without any cluster's overrides, defaults or
// checks. It is nil if the fleet extends one that does not exist.
func MergedFleet(input *tree.Node, region, key string) *tree.Node {
	scope := input.Get("regions", region)
	environment := input.Get("environments", scope.Str("environment"))
	w := workloads{resolver: &resolver{index: newIndex(input)}, scopes: []*tree.Node{environment, scope, nil}}
	w.fleets = w.newFleetLayers()
	if s, ok := w.fleetStack(key, w.fleets.entries[key]); ok {
		return s.merged
	}
	return nil
}
