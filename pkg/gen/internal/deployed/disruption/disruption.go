// Package disruption finds the edits to workloads that generate refuses and that plan grades worst.
package disruption

import "fleetgen/pkg/gen/internal/manifest"

// Edit is a change to a workload that generate refuses.
type Edit struct {
	// Workload is as it was before the edit.
	manifest.Workload
	Cause Cause
}

// Cause is the kind of edit behind an Edit.
type Cause int

const (
	// DroppedFleet is a Fleet that leaves git although it was not draining.
	DroppedFleet Cause = iota
	// DroppedReplicas is a count that leaves git although the workload has servers.
	DroppedReplicas
	// AddedReplicas is a count that joins a live autoscaler before Argo CD ignores it.
	AddedReplicas
)

// Between compares workloads by server, namespace, kind and name, so a rename or a move counts as a drop.
func Between(before, after []manifest.Workload) []Edit {
	return Of(before, ByID(after))
}

// ByID indexes workloads for Of.
func ByID(workloads []manifest.Workload) map[manifest.WorkloadID]manifest.Workload {
	index := make(map[manifest.WorkloadID]manifest.Workload, len(workloads))
	for _, w := range workloads {
		index[w.ID()] = w
	}
	return index
}

// Of is Between for a caller that compares many lists with the same later workloads.
func Of(before []manifest.Workload, kept map[manifest.WorkloadID]manifest.Workload) []Edit {
	var disruptions []Edit
	for _, old := range before {
		now, exists := kept[old.ID()]
		hadCount, hasCount := old.Replicas != manifest.NoReplicas, now.Replicas != manifest.NoReplicas
		switch {
		case old.Server == manifest.PlaceholderServer, old.Draining():
		case !exists && old.Kind == "Fleet":
			disruptions = append(disruptions, Edit{old, DroppedFleet})
		case exists && hadCount && !hasCount:
			// A first count of 0 is no safer, because the sync unsets the count that the autoscaler has reached.
			disruptions = append(disruptions, Edit{old, DroppedReplicas})
		case !hadCount && hasCount && old.Autoscaled && now.Autoscaled && !old.CountIgnored:
			disruptions = append(disruptions, Edit{old, AddedReplicas})
		}
	}
	return disruptions
}
