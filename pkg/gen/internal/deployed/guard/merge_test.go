package guard_test

import (
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

type change func(repository)

// branches commits each change on a branch of its own. It leaves the branch "two" checked out, beside "one".
func (r repository) branches(changes [2]change) {
	for i, branch := range []string{"one", "two"} {
		r.git("checkout", "-b", branch, "main")
		changes[i](r)
		r.commit()
	}
}

func (r repository) mustBeUpToDate() {
	r.t.Helper()
	if result := r.check("main"); result.Findings.HasErrors() || len(result.Drift) > 0 {
		r.t.Errorf("got %v, and drift in %d files", result.Findings, len(result.Drift))
	}
}

func set(region, fleet, fields string) change {
	return func(r repository) { r.set(region, fleet, fields) }
}

func TestBranchesThatChangeDifferentRegionsMerge(t *testing.T) {
	wave := func(region string) change {
		return func(r repository) { r.write(region, "regions: "+region+": wave: 1") }
	}
	for name, changes := range map[string][2]change{
		"waves":  {wave("eu"), wave("us")},
		"drains": {set("eu", "a", draining), set("us", "a", draining)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepository(t)
			r.branches(changes)
			r.git("merge", "--no-edit", "one")
			r.mustBeUpToDate()
		})
	}
}

func TestGenerateMendsAConflictAndStillRefusesToDropAFleet(t *testing.T) {
	addRegion := func(name string) change { return func(r repository) { r.addRegion(name) } }
	for name, changes := range map[string][2]change{
		"sizes of two fleets": {set("eu", "a", "replicas: 4"), set("eu", "b", "replicas: 5")},
		"new regions":         {addRegion("ap-1"), addRegion("ap-2")},
		"new fleets":          {set("eu", "c", "_server, "+fixed), set("eu", "d", "_server, "+fixed)},
	} {
		for _, command := range []string{"merge", "rebase", "cherry-pick"} {
			t.Run(name+"/"+command, func(t *testing.T) {
				t.Parallel()
				r := newRepository(t)
				r.branches(changes)
				if r.tryGit("-c", "merge.conflictStyle=diff3", command, "one") {
					t.Fatal("the branches do not conflict")
				}
				r.set("us", "b", absent)
				if r.generates(gen.GenerateOptions{}) {
					t.Error("a fleet can be dropped during the conflict")
				}
				r.set("us", "b", fixed)
				r.commit()
				r.mustBeUpToDate()
				if r.tryGit("grep", "-e", "<<<<<<<") {
					t.Error("a conflict marker is left")
				}
			})
		}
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

		r.tryGit("merge", "--no-commit", "side") // the index has a conflict
		if got := r.generates(gen.GenerateOptions{}); got != drained {
			t.Errorf("drained first: %v, and generate accepts it: %v", drained, got)
		}
		r.set("us", "b", absent)
		if r.generates(gen.GenerateOptions{}) {
			t.Error("the merge may drop a fleet that both sides have")
		}
	}
}
