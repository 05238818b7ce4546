package model

import "fleetgen/pkg/gen/internal/tree"

// AllFleets is the field of a layer that applies to all its fleets. No fleet can have this key.
const AllFleets = "allFleets"

// BuildsField is where a revision has the images that were promoted. The input has no such field.
const BuildsField = "builds"

// Layer is a level of the input. A later one wins over an earlier one.
type Layer int

// The layers, in the order in which they apply.
const (
	SharedLayer Layer = iota
	EnvironmentLayer
	RegionLayer
	ClusterLayer
	RevisionLayer
	PinLayer
	ScaleLayer
)

func (l Layer) String() string {
	return [...]string{"shared", "environment", "region", "cluster", "revision", "pin", "scale"}[l]
}

// FleetOf returns the key of the fleet under which a node of the input was written. It returns AllFleets for a node
// under that field, and "" for any other.
func FleetOf(n *tree.Node) string {
	path := n.Path()
	for len(path) > 2 && (path[0] == "environments" || path[0] == "regions" || path[0] == "clusters") {
		path = path[2:]
	}
	switch {
	case len(path) > 0 && path[0] == AllFleets:
		return AllFleets
	case len(path) > 1 && path[0] == "fleets":
		return path[1]
	}
	return ""
}

// LayerOf returns the layer in which a node of the input was written.
func LayerOf(n *tree.Node) Layer {
	switch path := n.Path(); {
	case len(path) == 0:
		return SharedLayer
	case path[0] == BuildsField:
		return RevisionLayer
	case path[0] == "images":
		return PinLayer
	case path[0] == "scale":
		return ScaleLayer
	case path[0] == "regions" && len(path) > 2 && path[2] == "clusters":
		return ClusterLayer
	case path[0] == "regions":
		return RegionLayer
	case path[0] == "environments":
		return EnvironmentLayer
	}
	return SharedLayer
}
