package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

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
	if in.hasInvalidCollection() {
		return nil
	}
	in.eachOverride(func(collection string, n *tree.Node) {
		if in.defined[collection][n.Key] {
			return
		}
		what := collection[:len(collection)-1]
		needs := map[string]string{"secret": "a store or sealed data", "config": "files or data", "object": "a kind"}[what]
		unknown(n, what, slices.Collect(maps.Keys(in.defined[collection])),
			fmt.Sprintf("correct the name or, to define a new %s here, give it %s", what, cmp.Or(needs, "an image")))
		if n.Has("image") || collection == "fleets" && in.getsImageFromAllFleets(n) {
			findings[len(findings)-1].Remedy += " If it is a new one, give it ports, even ports: {}"
		}
		if collection == "configs" && (n.Has("files") || n.Has("data")) {
			findings[len(findings)-1].Remedy += " If it is a new one, mount it or name it in a pod"
		}
	})
	regions, sidecars := byName(in.input.Get("regions")), sync.OnceValue(in.sidecarNames)
	for _, n := range slices.Concat(in.input.Get("images").Children(), in.input.Get("holds").Children()) {
		if n.Kind != tree.Invalid && regions[n.Key] == nil {
			unknown(n, "region", in.input.Get("regions").Keys(), "")
			continue
		}
		known := in.pinnable(regions[n.Key])
		for _, pin := range n.Kids {
			switch workload, sidecar, ofSidecar := strings.Cut(pin.Key, "/"); {
			case pin.Kind != tree.String:
			case !slices.Contains(known, workload):
				unknown(pin, "fleet or service", known, "")
			case ofSidecar && !sidecars()[sidecar]:
				unknown(pin, "sidecar", nil, "correct the name after the slash, or delete this pin")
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

// sidecarNames holds the name of every sidecar and init container. A fleet may have its own from allFleets or extends.
func (in *index) sidecarNames() map[string]bool {
	names := map[string]bool{}
	in.input.Walk(func(n *tree.Node) bool {
		if n.Key == "sidecars" || n.Key == "initContainers" {
			for _, key := range n.Keys() {
				names[key] = true
			}
		}
		return true
	})
	return names
}
