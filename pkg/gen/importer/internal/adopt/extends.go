package adopt

import (
	"fleetgen/pkg/gen/internal/tree"
)

// mostCandidates bounds how many fleets each one is compared with, so that a large source takes linear time.
const mostCandidates = 32

// chooseParents finds, for each fleet that is new to the project, an earlier one from which it differs little.
// That one never extends another in turn, so a reader has only one step to follow.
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
