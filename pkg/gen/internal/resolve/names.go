package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

func collections() []string { return []string{"fleets", "services", "secrets", "objects"} }

// index is what all regions need to know about the input as a whole.
type index struct {
	input *tree.Node
	valid bool
	// defined holds, for each collection, the names that some layer defines and does not merely adjust.
	defined map[string]map[string]bool
}

func newIndex(input *tree.Node) *index {
	in := &index{input: input, valid: input.Valid(), defined: map[string]map[string]bool{}}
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

// defines reports whether n, which is not shared, is a workload of its own and
// not an override under a misspelt name. An override that only changes the image
// would pass for one, so a name close to a shared one must also say its ports.
func (in *index) defines(collection string, n *tree.Node) bool {
	switch collection {
	case "secrets":
		return n.Has("external", "store") || n.Has("external", "spec") ||
			n.Has("sealed") && diag.Closest(n.Key, in.input.Get(collection).Keys()) == "" || !n.Valid()
	case "objects":
		return n.Has("kind") || !n.Valid()
	}
	pinned := func(region *tree.Node) bool { return region.Has(n.Key) }
	if n.Has("ports") && (n.Has("image") || slices.ContainsFunc(in.input.Get("images").Children(), pinned)) {
		return true
	}
	return !n.Valid() || diag.Closest(n.Key, in.input.Get(collection).Keys()) == "" &&
		(n.Has("image") || slices.ContainsFunc(in.input.Get("images").Children(), pinned))
}

// checkNames reports overrides, pins and holds for things that exist nowhere.
func (in *index) checkNames() diag.Findings {
	var findings diag.Findings
	unknown := func(n *tree.Node, what string, known []string, otherwise string) {
		finding := n.Finding(ruleUnknownName, fmt.Sprintf("there is no %s %q", what, n.Key))
		if diag.Closest(n.Key, known) != "" || otherwise == "" {
			otherwise = diag.Suggest(n.Key, known)
		}
		findings = append(findings, finding.WithRemedy(otherwise))
	}
	if in.hasLostCollection() {
		return nil
	}
	in.eachOverride(func(collection string, n *tree.Node) {
		if in.defined[collection][n.Key] {
			return
		}
		what := collection[:len(collection)-1]
		needs := map[string]string{"secret": "a store or sealed data", "object": "a kind"}[what]
		unknown(n, what, slices.Collect(maps.Keys(in.defined[collection])),
			fmt.Sprintf("correct the name or, to define a new %s here, give it %s", what, cmp.Or(needs, "an image")))
		if n.Has("image") {
			findings[len(findings)-1].Remedy += " If it is a new one, give it ports, even ports: {}"
		}
	})
	regions := in.input.Get("regions")
	for _, n := range slices.Concat(in.input.Get("images").Children(), in.input.Get("holds").Children()) {
		if n.Kind != tree.Invalid && regions.Get(n.Key) == nil {
			unknown(n, "region", regions.Keys(), "")
			continue
		}
		known := in.pinnable(regions.Get(n.Key))
		for _, pin := range n.Kids {
			if pin.Kind == tree.String && !slices.Contains(known, pin.Key) {
				unknown(pin, "fleet or service", known, "")
			}
		}
	}
	return findings
}

// hasLostCollection reports whether a top-level field was refused whole, so that the names in it are unknown.
func (in *index) hasLostCollection() bool {
	return slices.ContainsFunc(in.input.Kids, func(n *tree.Node) bool { return n.Kind == tree.Invalid && n.Key != "project" })
}

// pinnable lists the fleets and services that a region's layers name.
func (in *index) pinnable(region *tree.Node) []string {
	scopes := []*tree.Node{in.input, in.input.Get("environments", region.Str("environment")), region}
	var names []string
	for _, scope := range append(scopes, region.Get("clusters").Children()...) {
		names = slices.Concat(names, scope.Get("fleets").Keys(), scope.Get("services").Keys())
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
