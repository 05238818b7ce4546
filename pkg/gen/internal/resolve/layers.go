package resolve

import "fleetgen/pkg/gen/internal/tree"

// Merge lays one of a workload's Layers over those before it, for whoever retraces the steps.
func Merge(base, over *tree.Node) *tree.Node { return merge(base, over) }
