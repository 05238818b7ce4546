package guard_test

import (
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/testing/projecttest"
	"fleetgen/pkg/gen/promote"
)

func TestBranchesThatChangeDifferentRegionsOrFleetsMerge(t *testing.T) {
	type change func(repository)
	set := func(region, fleet, fields string) change { return func(r repository) { r.set(region, fleet, fields) } }
	addRegion := func(name string) change { return func(r repository) { r.addRegion(name) } }
	addFleet := func(name string) change { return set("eu", name, "_server, "+fixed) }
	wave := func(region string) change {
		return func(r repository) { r.write(region, "regions: "+region+": wave: 1") }
	}
	pin := func(region, fleet string) change {
		return func(r repository) {
			options := promote.Options{Workload: fleet, Tag: "2", Regions: []string{region}}
			if result, err := promote.Run(r.t.Context(), r.Project, options); err != nil || result.Findings.HasErrors() {
				r.t.Fatal(result, err)
			}
		}
	}
	for name, changes := range map[string][2]change{
		"waves of two regions":       {wave("eu"), wave("us")},
		"drains in two regions":      {set("eu", "a", draining), set("us", "a", draining)},
		"sizes of two fleets":        {set("eu", "a", "replicas: 4"), set("eu", "b", "replicas: 5")},
		"neighbouring new regions":   {addRegion("ap-1"), addRegion("ap-2")},
		"neighbouring new fleets":    {addFleet("c"), addFleet("d")},
		"first pins of two regions":  {pin("eu", "a"), pin("us", "a")},
		"first pins of two fleets":   {pin("eu", "a"), pin("eu", "b")},
		"a first pin and a capacity": {pin("eu", "a"), set("eu", "b", "replicas: 5")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepository(t)
			for i, branch := range []string{"one", "two"} {
				r.git("checkout", "-b", branch, "main")
				changes[i](r)
				r.commit()
			}
			r.git("merge", "--no-edit", "one")
			if result := r.check("main"); result.Findings.HasErrors() || len(result.Drift) > 0 {
				t.Errorf("got %v, and drift in %d files", result.Findings, len(result.Drift))
			}
		})
	}
}

func TestInAMergeOnlyAProperRetirementIsExcused(t *testing.T) {
	for _, drained := range []bool{true, false} {
		r := newRepository(t)
		r.git("checkout", "-b", "side")
		if drained {
			r.set("eu", "b", draining)
			r.commit()
		}
		r.set("eu", "b", absent)
		r.generates(gen.GenerateOptions{AllowDisruption: true})
		projecttest.Commit(t, r.Root)
		r.git("checkout", "main")
		r.set("eu", "a", "replicas: 4")
		r.commit()

		r.git("merge", "--no-commit", "side")
		if got := r.generates(gen.GenerateOptions{}); got != drained {
			t.Errorf("drained first: %v, and generate accepts it: %v", drained, got)
		}
		r.set("us", "b", absent)
		if r.generates(gen.GenerateOptions{}) {
			t.Error("the merge may drop a fleet that both sides have")
		}
	}
}
