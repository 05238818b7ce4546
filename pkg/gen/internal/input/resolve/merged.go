package resolve

import "fleetgen/pkg/gen/internal/tree"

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
