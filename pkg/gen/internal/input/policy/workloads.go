package policy

import (
	"fmt"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// workloadNames reports a key that two workloads share. Pins and file names use the key without the kind.
func workloadNames(r *reporter, c *model.Cluster) {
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

// hookImage reports one use of the missing image, since setting it corrects them all. A drain or a check is in the
// user's own words, so it is named before a trial, which is a default.
func hookImage(r *reporter, p *model.Project) {
	project := p.Input.Get("project")
	if project.Kind != tree.Map || project.Get("hookImage") != nil {
		return
	}
	hasTrial := false
	for _, region := range p.Regions {
		for _, c := range region.Clusters {
			for _, f := range c.Fleets {
				switch {
				case f.Drain != nil:
					r.at(f.Source, tree.Path{"drain"}, "Fleet/"+f.Name, "drain needs project.hookImage")
					return
				case f.AsksToVerify():
					r.at(f.Source, tree.Path{"verify"}, "Fleet/"+f.Name, "verify needs project.hookImage")
					return
				}
				hasTrial = hasTrial || f.HasTrial()
			}
		}
	}
	if hasTrial {
		r.at(project, nil, "", "the trial of a new build needs project.hookImage")
	}
}

func placeholderHookImage(r *reporter, p *model.Project) {
	if p.HookImage == manifest.PlaceholderHookImage {
		r.at(p.Input, tree.Path{"project", "hookImage"}, "", "hookImage is a placeholder, so no trial or check can run")
	}
}

func impossibleTrials(r *reporter, c *model.Cluster) {
	for _, f := range c.Fleets {
		if obstacle := f.TrialObstacle(); f.Trial && obstacle != "" {
			r.at(f.Source, tree.Path{"trial"}, "Fleet/"+f.Name, "new builds of this fleet get no trial: with "+obstacle+
				", a second copy of its server cannot run beside the first")
		}
	}
}

func drainsWithoutPrune(r *reporter, c *model.Cluster) {
	for _, f := range c.Fleets {
		if f.State == model.Draining && f.Source.Has("autoscaler") && !c.ArgoCD.Prune {
			r.at(f.Source, tree.Path{"autoscaler"}, "Fleet/"+f.Name,
				"the fleet is draining, but with pruning off its autoscaler stays on the cluster")
		}
	}
}
