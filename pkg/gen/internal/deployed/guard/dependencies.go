package guard

import (
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
)

// loss is a resource that leaves a cluster although servers need it.
type loss struct {
	manifest.Resource
	region string
	// use is the new output's use of it. It is nil if only the servers that run already need it.
	use *manifest.Use
}

// lostDependencies lists what before defines and after does not, if after's servers still use it.
// It also lists what before's servers use and Argo CD would prune from under them.
func lostDependencies(before, after []manifest.Inventory) []loss {
	place := func(in manifest.Inventory) [2]string {
		return [2]string{manifest.CanonicalServer(in.Server), in.Namespace}
	}
	byPlace := map[[2]string]manifest.Inventory{}
	for _, in := range after {
		byPlace[place(in)] = in
	}
	var losses []loss
	for _, old := range before {
		now, stays := byPlace[place(old)]
		if !stays || old.Server == manifest.PlaceholderServer {
			continue
		}
		gone := map[manifest.Resource]bool{}
		for _, resource := range old.Provided {
			// The SDK's own account is never pruned, and leaves git when the Agones chart takes it over.
			gone[resource] = resource.Name != agones.SDKAccount
		}
		for _, resource := range old.Unprotected {
			gone[resource] = true
		}
		for _, resource := range now.Provided {
			gone[resource] = false
		}
		lose := func(resource manifest.Resource, use *manifest.Use) {
			// An account's binding is not worth a second finding.
			if gone[resource] {
				losses = append(losses, loss{resource, now.Region, use})
				gone[resource], gone[manifest.Resource{Kind: manifest.SDKBinding, Name: resource.Name}] = false, false
			}
		}
		for i, use := range now.Uses {
			lose(use.Resource, &now.Uses[i])
		}
		for _, resource := range old.Unprotected {
			lose(resource, nil)
		}
	}
	return losses
}
