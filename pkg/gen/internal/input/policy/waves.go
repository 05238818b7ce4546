package policy

import (
	"fmt"
	"slices"

	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// waveSource is where a workload's wave was set.
func waveSource(w model.Workload, c *model.Cluster, setting string) (*tree.Node, tree.Path) {
	switch {
	case w.Source.Has("syncWave"), !c.Source.Has("syncWaves"):
		return w.Source, tree.Path{"syncWave"}
	case c.Source.Has("syncWaves", setting):
		return c.Source, tree.Path{"syncWaves", setting}
	}
	return c.Source, tree.Path{"syncWaves"}
}

func waveOrder(r *reporter, _ *model.Project, _ *model.Region, c *model.Cluster) {
	for _, f := range c.Fleets {
		if first := f.FirstWave(); first < c.SyncWaves.Access && (!c.ChartOwnsSDKAccount || len(c.Secrets) > 0) {
			source, field := waveSource(f.Workload, c, "fleets")
			r.at(source, field, "Fleet/"+f.Name, fmt.Sprintf(
				"servers would start in wave %d, before their account and secrets in wave %d", first, c.SyncWaves.Access))
		}
	}
}

func fleetsLast(r *reporter, _ *model.Project, _ *model.Region, c *model.Cluster) {
	if len(c.Fleets) == 0 {
		return
	}
	first := c.Fleets[0]
	for _, f := range c.Fleets {
		if f.SyncWave < first.SyncWave {
			first = f
		}
	}
	after := func(w model.Workload, kind, setting string) {
		if w.SyncWave > first.SyncWave {
			source, field := waveSource(w, c, setting)
			if !source.Has(field...) {
				source, field = waveSource(first.Workload, c, "fleets")
			}
			r.at(source, field, kind+"/"+w.Name,
				fmt.Sprintf("wave %d comes after fleet %s in wave %d", w.SyncWave, first.Key, first.SyncWave))
		}
	}
	for _, f := range c.Fleets {
		after(f.Workload, "Fleet", "fleets")
	}
	for _, s := range c.Services {
		after(s.Workload, s.Kind, "services")
	}
}

func endlessPauses(r *reporter, _ *model.Project, _ *model.Region, c *model.Cluster) {
	for _, s := range c.Services {
		before := func(f *model.Fleet) bool { return s.SyncWave < f.SyncWave }
		if s.Rollout == nil || s.Rollout.Strategy.Canary == nil || !slices.ContainsFunc(c.Fleets, before) {
			continue
		}
		for i, step := range s.Rollout.Strategy.Canary.Steps {
			if step.Pause != nil && step.Pause.Duration == nil {
				r.at(s.Source, tree.ParsePath("strategy.canary.steps").At(i), "Rollout/"+s.Name,
					"this pause lasts until someone promotes the Rollout, and holds back every fleet")
			}
		}
	}
}
