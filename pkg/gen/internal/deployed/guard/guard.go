// Package guard refuses the changes to what is deployed that would end matches or empty a fleet.
package guard

import (
	"fmt"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/deployed/disruption"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

var (
	ruleDropsFleet = diag.Rule{
		ID: "drops-fleet", Severity: diag.Error, Policy: true,
		Purpose: "A Fleet leaves out/ only after it has been draining. " +
			"Otherwise it runs on unmanaged, and deleting it ends its matches.",
		Remedy: `put it back with state: "draining", generate, commit and push, wait for its matches to end, ` +
			"and then remove it; to rename or move it, first add the new fleet beside it, and promote that to every region",
	}
	ruleDropsReplicas = diag.Rule{
		ID: "drops-replicas", Severity: diag.Error, Policy: true,
		Purpose: "replicas is not dropped from a workload that has servers. " +
			"The sync would unset the count, which empties the workload until its autoscaler runs.",
		Remedy: "keep replicas beside the autoscaler, where it is only the first count; " +
			"or hand the count over first, and waive this rule",
	}
	ruleAddsReplicas = diag.Rule{
		ID: "adds-replicas", Severity: diag.Error, Policy: true,
		Purpose: "replicas is added beside a live autoscaler only once Argo CD ignores it. " +
			"Otherwise the region can sync before the ignore rule arrives, which resets the live count.",
		Remedy: "leave replicas out, since the autoscaler's minimum does the same job",
	}
	ruleDropsDependency = diag.Rule{
		ID: "drops-dependency", Severity: diag.Error, Policy: true,
		Purpose: "A secret, config or account, or a key of one, is not removed or renamed while a Fleet uses it. " +
			"Nor is a service removed while the one that replaces it waits for a promotion.",
		Remedy: "put it back, or stop using it in the same change",
	}
	ruleSecretOwner = diag.Rule{
		ID: "secret-owner", Severity: diag.Error, Policy: true,
		Purpose: "A secret does not move between sealed and external under one name. " +
			"The old object would still own the Secret, and the new one would fail every sync.",
		Remedy: "give the new secret another name and let the pods use that; " +
			"then remove the old one, which `fleetgen cleanup` deletes once no server uses it",
	}
)

// Rules lists what this stage reports.
func Rules() []diag.Rule {
	return []diag.Rule{ruleDropsFleet, ruleDropsReplicas, ruleAddsReplicas, ruleDropsDependency, ruleSecretOwner}
}

// Refusals has a finding for each workload and region that would be disrupted by going from before to after,
// which m generates. Before may list a cluster several times. Waive the findings, and then pass them to Explain.
func Refusals(before, after []manifest.Inventory, m *model.Project, severity diag.Severity) (findings diag.Findings) {
	in := input{m}
	for _, d := range disruption.Between(manifest.WorkloadsOf(before), manifest.WorkloadsOf(after)) {
		var f diag.Finding
		switch d.Cause {
		case disruption.DroppedFleet:
			f = in.droppedFleet(d.Workload)
		case disruption.DroppedReplicas:
			f = in.droppedReplicas(d.Workload)
		case disruption.AddedReplicas:
			f = in.addedReplicas(d.Workload)
		}
		f.Regions, f.Object = []string{d.Region}, d.Kind+"/"+d.Name
		findings = append(findings, f)
	}
	findings = append(findings, in.dependencyRefusals(before, after)...)
	for i := range findings {
		findings[i].Severity = severity
	}
	return findings
}

// Explain gives each refusal the waiver that overrides it, and names together the Fleets that one edit drops.
// Findings of other rules pass through.
func Explain(findings diag.Findings) diag.Findings {
	type edit struct {
		at      diag.Pos
		message string
	}
	fleets, regions := map[edit][]string{}, map[edit][]string{}
	for _, f := range findings {
		if f.Rule == ruleDropsFleet.ID {
			e := edit{f.Pos, f.Message}
			fleets[e], regions[e] = appendNew(fleets[e], f.Object), appendNew(regions[e], f.Regions[0])
		}
	}
	rules := Rules()
	for i := range findings {
		f := &findings[i]
		if !slices.ContainsFunc(rules, func(rule diag.Rule) bool { return rule.ID == f.Rule }) {
			continue
		}
		e, objects := edit{f.Pos, f.Message}, []string{f.Object}
		if len(fleets[e]) > 1 {
			objects = fleets[e]
		}
		f.Object = strings.Join(objects, ", ")
		f.Remedy += "\nto do it on purpose, add to project.waivers: " + waiversFor(f.Rule, objects, regions[e])
	}
	return findings
}

// waiversFor writes one waiver for the region if all the objects are in one, and otherwise one for each object.
func waiversFor(rule string, objects, regions []string) string {
	scope, names := "object", objects
	if len(objects) > 1 && len(regions) == 1 {
		scope, names = "region", regions
	}
	var waivers []string
	for _, name := range names {
		waivers = append(waivers, fmt.Sprintf(`{rule: %q, %s: %q, reason: "…"}`, rule, scope, name))
	}
	return strings.Join(waivers, ", ")
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
