package policy

import (
	"fmt"
	"slices"

	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

func fleetsLast(r *reporter, c *model.Cluster) {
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
			source, field := c.WaveSource(w, setting)
			if !source.Has(field...) {
				source, field = c.WaveSource(first.Workload, "fleets")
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

func endlessPauses(r *reporter, c *model.Cluster) {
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
