package resolve

import (
	"slices"
	"sync"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

func collections() []string { return []string{"fleets", "services", "secrets", "configs", "objects"} }

// index is what all regions need to know about the input as a whole.
type index struct {
	input *tree.Node
	valid bool
	// defined holds, for each collection, the names that some layer defines and does not merely adjust.
	defined map[string]map[string]bool
	// pinned holds the workloads that some region pins, and regionalFleets the fleets that some region or cluster names.
	pinned, regionalFleets map[string]bool
	pinsByRegion           map[string]*tree.Node
	// views are by the name of their revision.
	views map[string]*view
	// keysInUse holds every key that has a value somewhere in the input.
	keysInUse func() map[string]bool
	// configsInUse holds every name by which a pod asks for a config.
	configsInUse func() map[string]bool
}

func newIndex(input *tree.Node) *index {
	in := &index{
		input: input, valid: input.Valid(), pinsByRegion: byName(input.Get("images")),
		defined: map[string]map[string]bool{}, pinned: map[string]bool{}, regionalFleets: map[string]bool{},
		keysInUse:    sync.OnceValue(func() map[string]bool { return keysWithValues(input) }),
		configsInUse: sync.OnceValue(func() map[string]bool { return model.ConfigReferences(input) }),
	}
	for _, pins := range in.pinsByRegion {
		for _, pin := range pins.Kids {
			in.pinned[pin.Key] = in.pinned[pin.Key] || pin.Has()
		}
	}
	in.eachOverride(func(collection string, n *tree.Node) {
		if collection == "fleets" && !in.regionalFleets[n.Key] {
			in.regionalFleets[n.Key] = n.Path()[0] == "regions"
		}
	})
	for _, collection := range collections() {
		in.defined[collection] = map[string]bool{}
		for _, n := range input.Get(collection).Children() {
			in.defined[collection][n.Key] = true
		}
	}
	in.eachOverride(func(collection string, n *tree.Node) {
		if !in.defined[collection][n.Key] && in.defines(collection, n) {
			in.defined[collection][n.Key] = true
		}
	})
	return in
}

func byName(parent *tree.Node) map[string]*tree.Node {
	nodes := map[string]*tree.Node{}
	for _, n := range parent.Children() {
		nodes[n.Key] = n
	}
	return nodes
}

func keysWithValues(root *tree.Node) map[string]bool {
	keys := map[string]bool{}
	root.Walk(func(n *tree.Node) bool {
		keys[n.Key] = keys[n.Key] || n.Has()
		return true
	})
	return keys
}

// eachOverride visits every workload of every environment, region and cluster.
func (in *index) eachOverride(visit func(collection string, n *tree.Node)) {
	scopes := slices.Clone(in.input.Get("environments").Children())
	for _, region := range in.input.Get("regions").Children() {
		scopes = append(append(scopes, region), region.Get("clusters").Children()...)
	}
	for _, scope := range scopes {
		for _, collection := range collections() {
			for _, n := range scope.Get(collection).Children() {
				visit(collection, n)
			}
		}
	}
}

// defines reports whether n, which is not shared, is a new workload and not an override with a misspelt name.
// An override that only changes the image looks like a new workload, so a name that is close to a shared one
// must also come with ports. Likewise, a config with such a name must be used somewhere.
func (in *index) defines(collection string, n *tree.Node) bool {
	nearShared := func() bool { return diag.Closest(n.Key, in.input.Get(collection).Keys()) != "" }
	switch {
	case !in.valid && !n.Valid():
		return true
	case collection == "secrets":
		return n.Has("external", "store") || n.Has("external", "spec") || n.Has("sealed") && !nearShared()
	case collection == "configs":
		return (n.Has("files") || n.Has("data")) && (!nearShared() || in.configsInUse()[n.Key])
	case collection == "objects":
		return n.Has("kind")
	}
	hasImage := n.Has("image") || in.pinned[n.Key] || collection == "fleets" && in.getsImageFromAllFleets(n)
	return n.Has("extends") || hasImage && (n.Has("ports") || !nearShared())
}

// getsImageFromAllFleets reports whether allFleets gives an image to the fleet that the override n names.
func (in *index) getsImageFromAllFleets(n *tree.Node) bool {
	if n.Kind != tree.Map || n.Path()[0] == "environments" && in.regionalFleets[n.Key] {
		return false // an environment may adjust a fleet that only some of its regions define
	}
	for scope := n.Parent.Parent; scope != in.input && scope.Parent != nil; scope = scope.Parent.Parent {
		if scope.Has(allFleets, "image") || in.input.Has("environments", scope.Str("environment"), allFleets, "image") {
			return true
		}
	}
	return in.input.Has(allFleets, "image")
}

// hasInvalidCollection reports whether a top-level field was refused whole, so that the names in it are unknown.
func (in *index) hasInvalidCollection() bool {
	return slices.ContainsFunc(in.input.Kids, func(n *tree.Node) bool {
		return n.Kind == tree.Invalid && n.Key != "project"
	})
}
