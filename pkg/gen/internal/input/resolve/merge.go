package resolve

import (
	"slices"

	"fleetgen/pkg/gen/internal/tree"
)

// merge lays over on base and changes neither. Structs merge by key and keep their order, and anything else is
// replaced. A null stays in the result, where it decodes as absent and shows which line removed the value.
// A merged struct keeps the position of the layer that first defined it.
func merge(base, over *tree.Node, at *place) *tree.Node {
	if over == nil {
		return base
	}
	if base == nil || base.Kind != tree.Map || over.Kind != tree.Map {
		return over
	}
	merged := *base
	merged.Kids = slices.Clone(base.Kids)
	if at.isChosenIn(over) {
		merged.Kids = slices.DeleteFunc(merged.Kids, func(kid *tree.Node) bool {
			return at.isChoice(kid.Key) && over.Get(kid.Key) == nil
		})
	}
	for _, kid := range over.Kids {
		if i := slices.IndexFunc(merged.Kids, func(k *tree.Node) bool { return k.Key == kid.Key }); i >= 0 {
			merged.Kids[i] = merge(merged.Kids[i], kid, at.field(kid.Key))
		} else {
			merged.Kids = append(merged.Kids, kid)
		}
	}
	return &merged
}

// overlap returns the part of over that would replace something in base, or nil if there is none.
func overlap(base, over *tree.Node, at *place) *tree.Node {
	switch {
	case base == nil:
		return nil
	case base.Kind != tree.Map || over.Kind != tree.Map:
		return over
	}
	part := *over
	part.Kids = nil
	for _, kid := range over.Kids {
		if at.isChoice(kid.Key) && at.isChosenIn(base) && !base.Has(kid.Key) {
			part.Kids = append(part.Kids, kid)
		} else if inner := overlap(base.Get(kid.Key), kid, at.field(kid.Key)); inner != nil {
			part.Kids = append(part.Kids, inner)
		}
	}
	if len(part.Kids) == 0 {
		return nil
	}
	return &part
}

// pick returns a copy of n with only the fields that keep accepts.
func pick(n *tree.Node, keep func(key string) bool) *tree.Node {
	if n == nil || n.Kind != tree.Map {
		return nil
	}
	picked := *n
	picked.Kids = slices.DeleteFunc(slices.Clone(n.Kids), func(kid *tree.Node) bool { return !keep(kid.Key) })
	return &picked
}

// without returns a copy of n that lacks the named fields.
func without(n *tree.Node, keys ...string) *tree.Node {
	return pick(n, func(key string) bool { return !slices.Contains(keys, key) })
}

// wrap returns a layer that sets only value, at a path. The value keeps the position where it was written.
func wrap(value *tree.Node, path ...string) *tree.Node {
	if value == nil {
		return nil
	}
	n := new(*value)
	for _, key := range slices.Backward(path) {
		if n.Key != key {
			n.Key, n.Alias = key, value
		}
		n = &tree.Node{Kind: tree.Map, Kids: []*tree.Node{n}, Pos: value.Pos, Alias: value}
	}
	return n
}
