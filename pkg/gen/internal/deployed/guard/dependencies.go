package guard

import (
	"cmp"
	"fmt"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// dependencyRefusals compares each cluster that stays with what it was.
func (in input) dependencyRefusals(before, after []manifest.Inventory) (findings diag.Findings) {
	place := func(cluster manifest.Inventory) [2]string {
		return [2]string{manifest.CanonicalServer(cluster.Server), cluster.Namespace}
	}
	byPlace := map[[2]string]manifest.Inventory{}
	for _, now := range after {
		byPlace[place(now)] = now
	}
	for _, old := range before {
		if now, stays := byPlace[place(old)]; stays && old.Server != manifest.PlaceholderServer {
			found := slices.Concat(lostResources(old, now), secretRefusals(old, now), in.lostServices(old, now))
			findings = append(findings, found.InRegion(now.Region)...)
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
		if !gone[use.Resource] {
			continue
		}
		f := use.Finding(ruleDropsDependency, use.String()+" would leave git while a Fleet uses it")
		if revision.IsStored(f.File) { // the input has stopped using it, and the region's revision has not
			f.Remedy = "put it back until `fleetgen promote` has taken the edit that stops using it to every region"
		}
		lose(use.Resource, f)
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

// secretRefusals compares the Secrets and ConfigMaps of one cluster before and after an edit.
func secretRefusals(old, now manifest.Inventory) (findings diag.Findings) {
	refuse := func(rule diag.Rule, source manifest.Source, message, remedy string) {
		f := source.Finding(rule, message).WithRemedy(remedy)
		f.Object = source.Kind + "/" + source.Name
		findings = append(findings, f)
	}
	for _, source := range now.Sources {
		// Secrets sync before Fleets do, so for a while, or for as long as a trial fails, the old template is in use.
		for _, key := range old.Read {
			if key.Resource == source.Resource && source.Keys.Lacks(key.Key) {
				refuse(ruleDropsDependency, source,
					fmt.Sprintf("the deployed Fleet reads the key %q of %s, and could start no server without it",
						key.Key, source.Resource),
					"keep the old key beside the new one until every Fleet has stopped reading it, and then remove it")
			}
		}
		for _, operator := range manifest.SecretOperators() {
			before := manifest.Resource{Kind: operator, Name: source.Name}
			if source.Kind == "Secret" && source.Object.Kind != operator && slices.Contains(old.Provided, before) {
				refuse(ruleSecretOwner, source, fmt.Sprintf("the %s that is deployed is never pruned, "+
					"and would keep this Secret from the %s", operator, source.Object.Kind), "")
			}
		}
	}
	return findings
}

// lostServices reports a service that leaves a cluster while a new service waits for a promotion, as after a rename.
// A removal reaches every region at once, so the cluster would run neither.
func (in input) lostServices(old, now manifest.Inventory) (findings diag.Findings) {
	for _, w := range old.Workloads {
		sameService := func(other manifest.Workload) bool { return other.Name == w.Name && other.Kind != "Fleet" }
		if w.Kind == "Fleet" || w.Draining() || slices.ContainsFunc(now.Workloads, sameService) {
			continue
		}
		if next := in.replacement(now.Region, w.Name); next != nil {
			message := fmt.Sprintf("%s %s would be deleted now, while %s is still waiting for a promotion",
				w.Kind, w.Name, next.Path())
			f := next.Finding(ruleDropsDependency, message).
				WithRemedy("put the old service back until `fleetgen promote` has taken the new one to every region")
			f.Object = w.Kind + "/" + w.Name
			findings = append(findings, f)
		}
	}
	return findings
}

// replacement returns a service of the input that none of a region's revisions has had, or nil. It also returns nil if
// the lost service is still in the input and was once promoted, as when a rollback takes it away.
func (in input) replacement(regionName, lost string) (waiting *tree.Node) {
	region := in.Region(regionName)
	if region.Revision == "" {
		return nil
	}
	services := func(layers *tree.Node) []*tree.Node {
		environment := layers.Get("environments", region.Environment)
		return slices.Concat(layers.Get("services").Children(), environment.Get("services").Children())
	}
	promoted := map[string]bool{}
	for _, entry := range in.Revisions.Records[regionName].Entries {
		for _, n := range services(cmp.Or(in.Revisions.Get(entry.Revision), &revision.Revision{}).Layers) {
			promoted[n.Key] = true
		}
	}
	for _, n := range services(in.Input) {
		if promoted[n.Key] && cmp.Or(n.Str("name"), n.Key) == lost {
			return nil
		} else if !promoted[n.Key] && n.Has() {
			waiting = n
		}
	}
	return waiting
}
