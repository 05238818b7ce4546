package gen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/diff"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

var (
	ruleDropsFleet = diag.Rule{
		ID: "drops-fleet", Severity: diag.Error,
		Purpose: "A Fleet leaves out/ only after it has been draining. Otherwise it runs on unmanaged until someone deletes it, and its matches.",
		Remedy: `put it back with state: "draining" (a renamed or moved fleet goes beside it), generate and commit, ` +
			"wait for its matches to end, and then remove it; --allow-disruption overrides this",
	}
	ruleDropsReplicas = diag.Rule{
		ID: "drops-replicas", Severity: diag.Error,
		Purpose: "replicas is not dropped from a workload that has servers. The sync would unset the count, which empties the workload until its autoscaler runs.",
		Remedy:  "keep replicas beside the autoscaler, where it is only the first count; or hand the count over first, and use --allow-disruption",
	}
)

// refusals reports the disruptive edits between the workloads of the present out/ and the new output.
func refusals(before []manifest.Workload, out *Output, severity diag.Severity) diag.Findings {
	var findings diag.Findings
	dropped := map[string][]string{} // the Fleets behind each message
	for _, d := range diff.Disruptions(before, out.Workloads) {
		var finding diag.Finding
		if d.Impact == diff.EmptiesPool {
			finding = droppedReplicas(d.Workload, out.Model)
		} else if finding = droppedFleet(d.Workload, out.Model); !slices.Contains(dropped[finding.Message], d.Name) {
			dropped[finding.Message] = append(dropped[finding.Message], d.Name)
		}
		finding.Severity, finding.Regions = severity, []string{d.Region}
		findings = append(findings, finding)
	}
	for i, f := range findings {
		if names := dropped[f.Message]; names != nil {
			findings[i].Object = "Fleet/" + strings.Join(names, ", Fleet/")
		}
	}
	return findings
}

// droppedFleet reports once for a region or a cluster that went whole, and else once for the fleet.
func droppedFleet(w manifest.Workload, m *model.Project) diag.Finding {
	region := m.Input.Get("regions", w.Region)
	cluster := region.Get("clusters", w.Cluster)
	report := func(n *tree.Node, field, what string) diag.Finding {
		pos, path := diag.Pos{File: InputDir}, field
		if n != nil {
			pos, path = n.Pos, n.Path().String()
		}
		return ruleDropsFleet.At(pos, path, what+" without having drained ("+string(diff.EndsMatches)+")")
	}
	c := m.Region(w.Region).Cluster(w.Cluster)
	switch {
	case m.Region(w.Region) == nil:
		return report(region.Get("state"), "regions."+w.Region, "region "+w.Region+" would be dropped")
	case c == nil:
		return report(cmp.Or(cluster.Get("state"), region.Get("clusters")), "", "cluster "+w.Cluster+" would be dropped")
	case manifest.CanonicalServer(c.Server) != manifest.CanonicalServer(w.Server):
		return report(c.Source.Get("server"), "", "the fleets on "+w.Server+" would be left behind")
	case c.Namespace != w.Namespace:
		return report(cmp.Or(c.Source.Get("namespace"), m.Input.Get("project", "name")), "", "the fleets in the old namespace would be left behind")
	}
	var removal *tree.Node
	for _, scope := range []*tree.Node{m.Input, m.Input.Get("environments", region.Str("environment")), region, cluster} {
		if fleet := scope.Get("fleets", w.Name); fleet != nil {
			if removal = cmp.Or(fleet.Get("state"), fleet.Get("name"), removal, fleet); fleet.Kind == tree.Null {
				removal = fleet
			}
		}
	}
	return report(removal, "fleets."+w.Name, "Fleet "+w.Name+" would be dropped")
}

func droppedReplicas(w manifest.Workload, m *model.Project) diag.Finding {
	source := m.Input
	if c := m.Region(w.Region).Cluster(w.Cluster); c != nil {
		if i := slices.IndexFunc(c.Fleets, func(f *model.Fleet) bool { return f.Name == w.Name }); i >= 0 && w.Kind == "Fleet" {
			source = c.Fleets[i].Source
		} else if i := slices.IndexFunc(c.Services, func(s *model.Service) bool { return s.Name == w.Name }); i >= 0 {
			source = c.Services[i].Source
		}
	}
	n, rest := source.Nearest(tree.Path{"replicas"})
	message := fmt.Sprintf("dropping replicas would empty %s %s (%s)", w.Kind, w.Name, diff.EmptiesPool)
	finding := ruleDropsReplicas.At(n.Pos, n.Path().To(rest...).String(), message)
	finding.Remedy += "\n" + diff.Handover(w)
	return finding
}
