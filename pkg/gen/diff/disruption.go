package diff

import "fleetgen/pkg/gen/internal/manifest"

// Disruption is an edit to a workload that generate refuses.
type Disruption struct {
	// Workload is as it was before the edit.
	manifest.Workload
	Cause Cause
}

// Cause is the kind of edit behind a Disruption.
type Cause int

const (
	// DroppedFleet is a Fleet that leaves git although it was not draining.
	DroppedFleet Cause = iota
	// DroppedReplicas is a count that leaves git although the workload has servers.
	DroppedReplicas
	// AddedReplicas is a count that joins a live autoscaler before Argo CD ignores it.
	AddedReplicas
)

// Disruptions compares workloads by server, namespace, kind and name, so a rename or a move counts as a drop.
func Disruptions(before, after []manifest.Workload) []Disruption {
	return disruptionsOf(before, byID(after))
}

func byID(workloads []manifest.Workload) map[manifest.WorkloadID]manifest.Workload {
	index := make(map[manifest.WorkloadID]manifest.Workload, len(workloads))
	for _, w := range workloads {
		index[w.ID()] = w
	}
	return index
}

func disruptionsOf(before []manifest.Workload, kept map[manifest.WorkloadID]manifest.Workload) []Disruption {
	var disruptions []Disruption
	for _, old := range before {
		now, exists := kept[old.ID()]
		hadCount, hasCount := old.Replicas != manifest.NoReplicas, now.Replicas != manifest.NoReplicas
		switch {
		case old.Server == manifest.PlaceholderServer, old.Draining():
		case !exists && old.Kind == "Fleet":
			disruptions = append(disruptions, Disruption{old, DroppedFleet})
		case exists && hadCount && !hasCount:
			// A first count of 0 is no safer, because the sync unsets the count that the autoscaler has reached.
			disruptions = append(disruptions, Disruption{old, DroppedReplicas})
		case !hadCount && hasCount && old.Autoscaled && now.Autoscaled && !old.CountIgnored:
			disruptions = append(disruptions, Disruption{old, AddedReplicas})
		}
	}
	return disruptions
}
