package guard

import (
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fmt"
)

// dependencyRefusals compares each cluster that stays with what it was.
func dependencyRefusals(before, after []manifest.Inventory) (findings diag.Findings) {
	place := func(in manifest.Inventory) [2]string {
		return [2]string{manifest.CanonicalServer(in.Server), in.Namespace}
	}
	byPlace := map[[2]string]manifest.Inventory{}
	for _, in := range after {
		byPlace[place(in)] = in
	}
	for _, old := range before {
		if now, stays := byPlace[place(old)]; stays && old.Server != manifest.PlaceholderServer {
			findings = append(findings, append(lostResources(old, now), secretRefusals(old, now)...).InRegion(now.Region)...)
		}
	}
	return findings
}

// lostResources reports what old defines and now does not, if the new servers still use it.
// It also reports what the old servers use and Argo CD would prune from under them.
func lostResources(old, now manifest.Inventory) (findings diag.Findings) {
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
	lose := func(resource manifest.Resource, f diag.Finding) {
		f.Object = resource.Kind + "/" + resource.Name
		findings = append(findings, f)
		// An account's binding is not worth a second finding.
		gone[resource], gone[manifest.Resource{Kind: manifest.SDKBinding, Name: resource.Name}] = false, false
	}
	for _, use := range now.Uses {
		if gone[use.Resource] {
			lose(use.Resource, use.Finding(ruleDropsDependency, use.String()+" would leave git while a Fleet uses it"))
		}
	}
	for _, resource := range old.Unprotected {
		if gone[resource] {
			message := fmt.Sprintf("Argo CD would delete %s while running servers use it", resource)
			lose(resource, ruleDropsDependency.At(wholeInput, "", message).
				WithRemedy("put it back and deploy once, which protects it from pruning; then remove it"))
		}
	}
	return findings
}
