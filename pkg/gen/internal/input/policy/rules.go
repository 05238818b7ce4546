// Package policy checks what only the merged project as a whole can get wrong, and applies waivers.
package policy

import (
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// rule is a row of the table. It checks the whole project, each cluster, or both.
type rule struct {
	diag.Rule
	project func(*reporter, *model.Project)
	cluster func(*reporter, *model.Cluster)
}

const makeHookImage = "in a clone of fleetgen run `make hook-image REPO=REGISTRY/fleetgen`, " +
	"and put the hookImage line that it prints in the project"

func table() []rule {
	return []rule{
		{Rule: diag.Rule{
			ID: "region-time-zone", Severity: diag.Error,
			Purpose: "A region's time zone exists. Argo CD would read an unknown one as UTC.",
			Remedy:  `use an IANA name, such as "Europe/Dublin" or "America/New_York"`,
		}, project: timeZones},
		{Rule: diag.Rule{
			ID: "shared-destination", Severity: diag.Error,
			Purpose: "No two clusters have the same server and namespace, where each would overwrite and prune the other.",
			Remedy:  "give one of them another server or namespace",
		}, project: destinations},
		{Rule: diag.Rule{
			ID: "name-clash", Severity: diag.Error,
			Purpose: "AppProjects, Applications, and the fleets and services of a region each have a name of their own.",
			Remedy:  "rename one of them",
		}, project: argoNames, cluster: workloadNames},
		{Rule: diag.Rule{
			ID: diag.SealedValueShared, Severity: diag.Error, Policy: true,
			Purpose: "A sealed value is used by one secret in one namespace, since it opens nowhere else.",
			Remedy: "seal it for each namespace, and put each result in its region's file; if it was sealed with " +
				`--scope cluster-wide, add the annotation "sealedsecrets.bitnami.com/cluster-wide": "true"`,
		}, project: sharedSealedValues},
		{Rule: diag.Rule{
			ID: "private-key", Severity: diag.Error, Policy: true,
			Purpose: "No private key is copied into out/, where everyone who reads the repository or a plan has it.",
			Remedy:  "make it a secret, and give it to the pod with secretMounts; replace a key that has been committed",
		}, project: privateKeys, cluster: privateKeysInFiles},
		{Rule: diag.Rule{
			ID: "wave-after-fleet", Severity: diag.Warning,
			Purpose: "Nothing syncs after a Fleet. " +
				"A build that never becomes Ready would hold up the commit that fixes it.",
			Remedy: "put all fleets in the last wave",
		}, cluster: fleetsLast},
		{Rule: diag.Rule{
			ID: "endless-pause", Severity: diag.Warning,
			Purpose: "A Rollout that syncs before fleets does not wait for a person. " +
				"The fleets would wait too, until the sync times out.",
			Remedy: "give the pause a duration, or move the service into the fleets' wave with syncWave",
		}, cluster: endlessPauses},
		{Rule: diag.Rule{
			ID: "hook-image", Severity: diag.Error,
			Purpose: "A fleet with a trial, drain or verify has an image to run the hook with.",
			Remedy:  makeHookImage,
		}, project: hookImage},
		{Rule: diag.Rule{
			ID: "hook-image-placeholder", Severity: diag.Warning,
			Purpose: "The hook image exists. With the placeholder that init and import write, a sync with a hook fails.",
			Remedy:  makeHookImage,
		}, project: placeholderHookImage},
		{Rule: diag.Rule{
			ID: "server-placeholder", Severity: diag.Warning,
			Purpose: "No cluster's server is the placeholder that init writes.",
			Remedy:  "set it to the cluster's API server, exactly as Argo CD knows it",
		}, cluster: placeholderServer},
		{Rule: diag.Rule{
			ID: "no-trial", Severity: diag.Warning,
			Purpose: "A fleet whose builds cannot be tried says so, since a bad build then reaches its Fleet.",
			Remedy:  "set trial: false on the fleet to accept that, and release it to a test region first",
		}, cluster: impossibleTrials},
		{Rule: diag.Rule{
			ID: "drain-without-prune", Severity: diag.Warning,
			Purpose: "A draining fleet's autoscaler is pruned. One that lives on keeps starting servers.",
			Remedy:  "turn argocd.prune on, or delete the fleet's FleetAutoscaler by hand",
		}, cluster: drainsWithoutPrune},
		{Rule: diag.Rule{
			ID: "oversized-buffer", Severity: diag.Warning,
			Purpose: "A buffer is not most of the fleet, where it would be paid for and stand idle.",
			Remedy:  "size the buffer for the matches that start while one server boots, or raise the maximum",
		}, cluster: oversizedBuffers},
		{Rule: diag.Rule{
			ID: "schedule-in-utc", Severity: diag.Warning,
			Purpose: "A schedule runs in a zone that someone chose.",
			Remedy:  `set timeZone in the region, to "UTC" if that is meant`,
		}, cluster: schedulesInUTC},
	}
}

// Rules lists what this stage reports.
func Rules() []diag.Rule {
	rules := []diag.Rule{ruleWaiver, ruleUnusedWaiver}
	for _, r := range table() {
		rules = append(rules, r.Rule)
	}
	return rules
}

// Check applies every rule.
func Check(p *model.Project) diag.Findings {
	var r reporter
	for _, rule := range table() {
		r.rule, r.region = rule.Rule, nil
		if rule.project != nil {
			rule.project(&r, p)
		}
		if rule.cluster == nil {
			continue
		}
		for _, r.region = range p.Regions {
			for _, c := range r.region.Clusters {
				// Parts of a Partial cluster were left out because of an error, which could cause false warnings.
				if !c.Partial || rule.Severity == diag.Error {
					rule.cluster(&r, c)
				}
			}
		}
	}
	return r.findings
}

// reporter collects findings, and marks each with the current rule and region.
type reporter struct {
	rule     diag.Rule
	region   *model.Region
	findings diag.Findings
}

// at reports at the field of source, or at source itself where the field is a default.
func (r *reporter) at(source *tree.Node, field tree.Path, object, message string) {
	n, _ := source.Nearest(field)
	finding := n.Finding(r.rule, message)
	finding.Object = object
	if r.region != nil {
		finding.Regions = []string{r.region.Name}
	}
	r.findings = append(r.findings, finding)
}
