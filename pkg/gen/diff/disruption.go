package diff

import "fleetgen/pkg/gen/internal/manifest"

// Disruption is one of the two edits that generate refuses: EndsMatches for a
// Fleet dropped without draining, EmptiesPool for replicas dropped from a workload that has servers.
type Disruption struct {
	// Workload is as it was before the edit.
	manifest.Workload
	Impact Impact
}

// Disruptions compares workloads by server, namespace, kind and name, so a rename or a move counts as a drop.
func Disruptions(before, after []manifest.Workload) []Disruption {
	type place struct{ server, namespace, kind, name string }
	servers := map[string]string{}
	placeOf := func(w manifest.Workload) place {
		if servers[w.Server] == "" {
			servers[w.Server] = manifest.CanonicalServer(w.Server)
		}
		return place{servers[w.Server], w.Namespace, w.Kind, w.Name}
	}
	kept := make(map[place]manifest.Workload, len(after))
	for _, w := range after {
		kept[placeOf(w)] = w
	}
	var disruptions []Disruption
	for _, old := range before {
		switch now, exists := kept[placeOf(old)]; {
		case old.Server == manifest.PlaceholderServer:
		case !exists && old.Kind == "Fleet" && !old.Draining():
			disruptions = append(disruptions, Disruption{old, EndsMatches})
		case exists && old.Replicas != manifest.NoReplicas && !old.Draining() && now.Replicas == manifest.NoReplicas:
			// A first count of 0 is no safer: the sync unsets whatever the autoscaler has made of it.
			disruptions = append(disruptions, Disruption{old, EmptiesPool})
		}
	}
	return disruptions
}
