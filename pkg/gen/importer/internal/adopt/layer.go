package adopt

import (
	"cmp"
	"slices"
	"strconv"

	"fleetgen/pkg/gen/internal/input/resolve"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render"
	"fleetgen/pkg/gen/internal/tree"
)

// layer returns what the region's file has to say about an entry, or nil if that is nothing.
func (d *Draft) layer(e *entry) *tree.Node {
	if !e.hasLayer {
		e.layer, e.hasLayer = d.override(e), true
	}
	return e.layer
}

func (d *Draft) override(e *entry) *tree.Node {
	for e.base == nil && e.want.Has("sealed") && d.looksMisspelt(e) {
		e.key += "-sealed"
	}
	e.writeName()
	layer := newMap()
	if e.base == nil && e.parent != nil {
		put(layer, text(e.parent.key), "extends")
	}
	inherited := cmp.Or(e.base, newMap()).Clone()
	if e.collection == fleets {
		inherited = cmp.Or(resolve.MergedFleet(d.inputFor(e, layer), d.source.Region, e.key), newMap()).Clone()
		take(inherited, "extends")
		take(inherited, "trial") // The region turns these two off.
		take(inherited, "verify")
		if e.base.Has("extends") && e.want.Has("autoscaler", "schedules") {
			// inherited has this region's overrides of the other fleet, which may raise the ceiling too.
			keepScheduleOrder(e, resolve.MergedFleet(d.input, "", e.key))
		}
		keepScheduleOrder(e, inherited)
	}
	if e.isWorkload() {
		keepOrder(inherited, e.want, e.mainContainer())
		if inherited.Has("state") {
			put(e.want, text(string(model.Active)), "state")
		}
	}
	own := difference(inherited, e.want)
	move(layer, own, own.Keys()...)
	if len(layer.Kids) > 0 && (e.base != nil || e.parent != nil) {
		minimize(layer, func(layer *tree.Node) []*manifest.Object { return preview(d.inputFor(e, layer)) })
	}
	if e.base != nil {
		return nonEmpty(arranged(e.collection, layer))
	}
	if e.isWorkload() && e.parent == nil && !layer.Has("ports") && d.looksMisspelt(e) {
		put(layer, newMap(), "ports") // this marks it as a new workload
	}
	return arranged(e.collection, layer)
}

// inputFor returns the smallest input that defines an entry, with layer as the region's override.
// The fleets that the entry extends are in that input too, with the state absent.
func (d *Draft) inputFor(e *entry, layer *tree.Node) *tree.Node {
	input, region := newMap(), d.region.Clone()
	for _, field := range []string{"project", "allFleets"} {
		if d.input.Has(field) {
			put(input, d.input.Get(field).Clone(), field)
		}
	}
	put(input, cmp.Or(e.base, newMap()).Clone(), e.collection, e.key)
	put(region, layer.Clone(), e.collection, e.key)
	parent := cmp.Or(layer.Str("extends"), e.base.Str("extends"))
	for e.collection == fleets && parent != "" && !input.Has(fleets, parent) {
		shared, own := cmp.Or(d.input.Get(fleets, parent), d.shared.Get(fleets, parent), newMap()), newMap()
		if imported := d.fleetsByKey[parent]; imported != nil {
			own = cmp.Or(d.layer(imported), own).Clone()
		}
		put(own, text(string(model.Absent)), "state")
		put(input, shared.Clone(), fleets, parent)
		put(region, own, fleets, parent)
		parent = cmp.Or(own.Str("extends"), shared.Str("extends"))
	}
	put(input, region, "regions", d.source.Region)
	return input
}

// preview renders the one cluster of some input. It returns nil if the input has a mistake.
func preview(input *tree.Node) []*manifest.Object {
	m, findings := resolve.Project(input)
	if findings.HasErrors() || len(m.Regions) == 0 {
		return nil
	}
	return render.Renderer{Project: m}.Render(m.Regions[0], m.Regions[0].Clusters[0]).Objects
}

// difference returns the layer that turns base into want, or nil if there is nothing to say.
func difference(base, want *tree.Node) *tree.Node {
	if !isMap(base) || !isMap(want) {
		if tree.Equal(base, want) {
			return nil
		}
		return want.Clone()
	}
	layer := &tree.Node{Kind: tree.Map, Pos: want.Pos}
	for _, kid := range want.Kids {
		put(layer, difference(base.Get(kid.Key), kid), kid.Key)
	}
	for _, kid := range base.Kids {
		if kid.Kind != tree.Null && want.Get(kid.Key) == nil {
			put(layer, null(), kid.Key)
		}
	}
	return nonEmpty(layer)
}

// keepOrder adds an order field to a container's definition wherever merging would rearrange one of its lists.
// Merging puts the keys inherited from base first.
func keepOrder(base, want *tree.Node, main string) {
	for _, field := range []string{"env", "ports", "containerPorts", "initContainers", "sidecars"} {
		keys := want.Get(field).Keys()
		switch {
		case mergesInOrder(base.Get(field), keys) && (field != "env" || !refersAhead(want.Get(field))):
		case field != "sidecars":
			put(want, tree.Encode(keys), "order", field)
		case !want.Has("order", "containers"):
			put(want, tree.Encode(append([]string{main}, keys...)), "order", "containers")
		}
	}
	for _, field := range []string{"sidecars", "initContainers"} {
		for _, sidecar := range want.Get(field).Children() {
			keepOrder(base.Get(field, sidecar.Key), sidecar, "")
		}
	}
}

// refersAhead reports whether a variable refers to a later variable.
// Without an order field, generate would swap the two, which replaces servers.
func refersAhead(env *tree.Node) bool {
	for i, variable := range env.Children() {
		for _, name := range manifest.VariablesIn(cmp.Or(variable.Text, variable.Str("value"))) {
			if slices.Index(env.Keys(), name) > i {
				return true
			}
		}
	}
	return false
}

func mergesInOrder(base *tree.Node, keys []string) bool {
	inherited := slices.DeleteFunc(base.Keys(), func(key string) bool { return !slices.Contains(keys, key) })
	return slices.Equal(inherited, keys[:len(inherited)])
}

// minimize drops each field of a layer that makes no difference to the objects that preview renders.
// A shared definition that a person wrote may have an equivalent value: "0.5" for "500m", or spot for a toleration.
func minimize(layer *tree.Node, preview func(layer *tree.Node) []*manifest.Object) {
	want := preview(layer)
	if len(want) == 0 {
		return
	}
	drop := func(paths ...tree.Path) bool {
		lesser := layer.Clone()
		for _, path := range paths {
			if take(lesser, path...) == nil {
				continue
			}
			trim(lesser, path[:len(path)-1]...)
		}
		same := !tree.Equal(lesser, layer) &&
			slices.EqualFunc(want, preview(lesser), func(a, b *manifest.Object) bool { return tree.Equal(a.Node, b.Node) })
		if same {
			layer.Kids = lesser.Kids
		}
		return same
	}
	// A short form and what it expands to can only go together.
	drop(tree.Path{"spot"}, tree.Path{"pod", "tolerations"}, tree.Path{"pod", "affinity"})
	drop(tree.Path{"sidecars"}, tree.Path{"initContainers"}, tree.Path{"nativeSidecars"}, tree.Path{"order"})
	drop(tree.Path{"secretMounts"}, tree.Path{"configMounts"}, tree.Path{"volumeMounts"}, tree.Path{"pod", "volumes"})
	var try func(path tree.Path)
	try = func(path tree.Path) {
		if n := layer.Get(path...); (len(path) == 0 || !drop(path)) && isMap(n) {
			for _, key := range n.Keys() {
				try(path.To(key))
			}
		}
	}
	try(nil)
}

// mostCandidates bounds how many fleets each one is compared with, so that a large source takes linear time.
const mostCandidates = 32

// chooseParents finds, for each fleet that is new to the project, an earlier fleet that differs little.
// A parent never extends another fleet, so a reader has only one step to follow.
func (d *Draft) chooseParents() {
	var candidates []*entry
	for _, e := range d.in(fleets) {
		// To extend another fleet has to save at least half of the lines.
		best := size(e.want) / 2
		for _, candidate := range candidates {
			// A shared definition must not depend on a fleet that only this region has.
			if e.base != nil || e.isShared && candidate.base == nil && !candidate.isShared {
				continue
			}
			if layer := extension(candidate, e); layer != nil && size(layer) <= best {
				e.parent, best = candidate, size(layer)-1
			}
		}
		if e.parent == nil && len(candidates) < mostCandidates {
			candidates = append(candidates, e)
		}
	}
}

// extension writes a fleet as one that extends parent. It returns nil if merging would reorder one of its lists.
func extension(parent, e *entry) *tree.Node {
	inherited, ordered := parent.want.Clone(), e.want.Clone()
	take(inherited, "name")
	take(inherited, "autoscaler", "name")
	keepOrder(inherited, ordered, e.mainContainer())
	if !tree.Equal(ordered, e.want) || !schedulesMerge(inherited.Get("autoscaler"), e.want.Get("autoscaler")) {
		return nil
	}
	layer := newMap()
	put(layer, text(parent.key), "extends")
	own := difference(inherited, e.want)
	move(layer, own, own.Keys()...)
	return layer
}

// size counts the values in a definition.
func size(n *tree.Node) (values int) {
	n.Walk(func(n *tree.Node) bool {
		if len(n.Kids) == 0 {
			values++
		}
		return true
	})
	return values
}

// scheduleRank is the place that fleetgen gives to a chain's entry among the schedules of one layer:
// those with dates come first, and then unbroken periods come before recurring ones.
func scheduleRank(entry *tree.Node) int {
	rank, between := 0, entry.Get("schedule", "between")
	if slices.Contains([]string{"", alwaysStart}, between.Str("start")) &&
		slices.Contains([]string{"", alwaysEnd}, between.Str("end")) {
		rank += 2
	}
	if entry.Has("schedule", "activePeriod", "startCron") {
		rank++
	}
	return rank
}

// These are the dates that fleetgen writes for a schedule that has none.
const alwaysStart, alwaysEnd = "2020-01-01T00:00:00Z", "2200-01-01T00:00:00Z"

// keepScheduleOrder writes a fleet's autoscaler as a plain chain, if named schedules would change that chain
// once they are merged with the inherited schedules.
func keepScheduleOrder(e *entry, inherited *tree.Node) {
	autoscaler := e.want.Get("autoscaler")
	if schedulesMerge(inherited.Get("autoscaler"), autoscaler) {
		return
	}
	for _, field := range []string{"schedules", "buffer", "counter", "list", "webhook", "wasm"} {
		take(autoscaler, field)
	}
	source, _ := canonical(e.from[1])
	put(autoscaler, source.Get("spec", "policy", "chain"), "chain")
}

// schedulesMerge reports whether the autoscaler want can be written as an override of base. Schedules that a later
// layer adds move ahead of inherited ones, and it may not raise the ceiling past that of an inherited schedule.
func schedulesMerge(base, want *tree.Node) bool {
	inherited := 0
	for _, schedule := range want.Get("schedules").Children() {
		before := base.Get("schedules", schedule.Key)
		if before == nil {
			continue
		}
		inherited++
		for _, path := range model.Ceilings() {
			ceiling := func(policy *tree.Node) int64 {
				n, _ := strconv.ParseInt(policy.Str(path...), 10, 64)
				return n
			}
			if limit := ceiling(before); limit == ceiling(schedule) && ceiling(base) <= limit && limit < ceiling(want) {
				return false
			}
		}
	}
	keys := want.Get("schedules").Keys()
	return inherited == 0 || inherited == len(keys) && mergesInOrder(base.Get("schedules"), keys)
}
