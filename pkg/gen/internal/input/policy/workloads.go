package policy

import (
	"fmt"

	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// workloadNames reports a key that two workloads share. Pins and file names use the key without the kind.
func workloadNames(r *reporter, _ *model.Project, _ *model.Region, c *model.Cluster) {
	taken := make(map[string]bool, len(c.Fleets))
	for _, f := range c.Fleets {
		if taken[f.Key] {
			r.at(f.Source, nil, "", fmt.Sprintf("%s is both a fleet and the canary of another", f.Key))
		}
		taken[f.Key] = true
	}
	for _, s := range c.Services {
		if taken[s.Key] {
			r.at(s.Source, nil, "", s.Key+" is both a fleet and a service, so a pin could mean either; "+
				"name can keep its name on the cluster")
		}
	}
}

func hookImage(r *reporter, p *model.Project, _ *model.Region, c *model.Cluster) {
	if project := p.Input.Get("project"); project.Kind != tree.Map || project.Get("hookImage") != nil {
		return
	}
	// Setting hookImage corrects every fleet, so only the first is reported.
	for _, f := range c.Fleets {
		hook := "drain"
		if f.Drain == nil {
			hook = "verify"
		}
		if f.Drain != nil || f.AsksToVerify() {
			r.at(f.Source, tree.Path{hook}, "Fleet/"+f.Name, hook+" needs project.hookImage")
			return
		}
	}
}

func drainsWithoutPrune(r *reporter, _ *model.Project, _ *model.Region, c *model.Cluster) {
	for _, f := range c.Fleets {
		if f.State == model.Draining && f.Source.Has("autoscaler") && !c.ArgoCD.Prune {
			r.at(f.Source, tree.Path{"autoscaler"}, "Fleet/"+f.Name,
				"the fleet is draining, but with pruning off its autoscaler stays on the cluster")
		}
	}
}
