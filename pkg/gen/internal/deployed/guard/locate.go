package guard

import (
	"cmp"
	"fmt"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/diff"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/deployed/disruption"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// input finds the line of the input that causes a refusal.
type input struct{ *model.Project }

// wholeInput is the position of an edit that left no line behind.
var wholeInput = diag.Pos{File: "regions"}

// droppedFleet gives the same finding for every Fleet of a region or a cluster that is dropped as a whole.
func (in input) droppedFleet(w manifest.Workload) diag.Finding {
	region := in.Input.Get("regions", w.Region)
	cluster := region.Get("clusters", w.Cluster)
	report := func(n *tree.Node, field, what string) diag.Finding {
		pos, path := wholeInput, field
		if n != nil {
			pos, path = n.Pos, n.Path().String()
		}
		return ruleDropsFleet.At(pos, path, what+" without having drained ("+string(diff.EndsMatches)+")")
	}
	c := in.Region(w.Region).Cluster(w.Cluster)
	switch {
	case in.Region(w.Region) == nil:
		return report(region.Get("state"), "regions."+w.Region, "region "+w.Region+" would be dropped")
	case c == nil:
		return report(cmp.Or(cluster.Get("state"), region.Get("clusters")), "", "cluster "+w.Cluster+" would be dropped")
	case manifest.CanonicalServer(c.Server) != manifest.CanonicalServer(w.Server):
		return report(c.Source.Get("server"), "", "the fleets on "+w.Server+" would be left behind")
	case c.Namespace != w.Namespace:
		namespace := cmp.Or(c.Source.Get("namespace"), in.Input.Get("project", "name"))
		return report(namespace, "", "the fleets in the old namespace would be left behind")
	}
	var removal *tree.Node
	environment := in.Input.Get("environments", region.Str("environment"))
	for _, scope := range []*tree.Node{in.Input, environment, region, cluster} {
		if fleet := scope.Get("fleets", w.Name); fleet != nil && fleet.Kind == tree.Null {
			removal = fleet
		} else if fleet != nil {
			removal = cmp.Or(fleet.Get("state"), fleet.Get("name"), removal, fleet)
		}
	}
	return report(removal, "fleets."+w.Name, "Fleet "+w.Name+" would be dropped")
}

func (in input) droppedReplicas(w manifest.Workload) diag.Finding {
	message := fmt.Sprintf("dropping replicas would empty %s %s (%s)", w.Kind, w.Name, diff.EmptiesPool)
	finding := in.atReplicas(ruleDropsReplicas, w, message)
	context := ""
	if c := in.Region(w.Region).Cluster(w.Cluster); c != nil {
		context = c.Context
	}
	finding.Remedy += "\n" + disruption.Handover(w, context)
	return finding
}

func (in input) addedReplicas(w manifest.Workload) diag.Finding {
	message := fmt.Sprintf("adding replicas could reset the live count of %s %s (%s)", w.Kind, w.Name, diff.EmptiesPool)
	finding := in.atReplicas(ruleAddsReplicas, w, message)
	group := map[string]string{"Fleet": "agones.dev", "Deployment": "apps", "Rollout": argocd.Group}[w.Kind]
	finding.Remedy += fmt.Sprintf("; or first deploy this by itself, and then replace it with replicas:\n"+
		`  argocd: {syncOptions: [%q], `+
		`ignoreDifferences: [{group: %q, kind: %q, name: %q, jsonPointers: ["/spec/replicas"]}]}`,
		argocd.RespectIgnoreDifferences, group, w.Kind, w.Name)
	return finding
}

func (in input) atReplicas(rule diag.Rule, w manifest.Workload, message string) diag.Finding {
	source := in.Input
	if c := in.Region(w.Region).Cluster(w.Cluster); c != nil {
		for _, f := range c.Fleets {
			if f.Name == w.Name && w.Kind == "Fleet" {
				source = f.Source
			}
		}
		for _, s := range c.Services {
			if s.Name == w.Name && s.Kind == w.Kind {
				source = s.Source
			}
		}
	}
	n, rest := source.Nearest(tree.Path{"replicas"})
	return rule.At(n.Pos, n.Path().To(rest...).String(), message)
}
