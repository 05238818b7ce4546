package model

import "fleetgen/pkg/gen/internal/tree"

// Layer is a level of the input. A later one wins over an earlier one.
type Layer int

// The layers, in the order in which they apply.
const (
	SharedLayer Layer = iota
	EnvironmentLayer
	RegionLayer
	ClusterLayer
	PinLayer
)

func (l Layer) String() string {
	return [...]string{"shared", "environment", "region", "cluster", "pin"}[l]
}

// LayerOf returns the layer in which a node of the input was written.
func LayerOf(n *tree.Node) Layer {
	switch path := n.Path(); {
	case len(path) == 0:
		return SharedLayer
	case path[0] == "images":
		return PinLayer
	case path[0] == "regions" && len(path) > 2 && path[2] == "clusters":
		return ClusterLayer
	case path[0] == "regions":
		return RegionLayer
	case path[0] == "environments":
		return EnvironmentLayer
	}
	return SharedLayer
}
