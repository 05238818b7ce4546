package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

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
		if n.Has("image") || collection == "fleets" && in.getsImageFromAllFleets(n) {
			findings[len(findings)-1].Remedy += " If it is a new one, give it ports, even ports: {}"
		}
	})
	regions := byName(in.input.Get("regions"))
	for _, n := range slices.Concat(in.input.Get("images").Children(), in.input.Get("holds").Children()) {
		if n.Kind != tree.Invalid && regions[n.Key] == nil {
			unknown(n, "region", in.input.Get("regions").Keys(), "")
			continue
		}
		known := in.pinnable(regions[n.Key])
		for _, pin := range n.Kids {
			if pin.Kind == tree.String && !slices.Contains(known, pin.Key) {
				unknown(pin, "fleet or service", known, "")
			}
		}
	}
	return findings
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
