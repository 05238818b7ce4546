package adopt

import (
	"cmp"
	"slices"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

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

// refersAhead reports whether a variable refers to a later one. generate would mend that order, and so replace servers.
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

// minimize drops from a layer what changes nothing in the objects that preview gives for it.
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
