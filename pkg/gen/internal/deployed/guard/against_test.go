package guard_test

import (
	"os"
	"path/filepath"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
	"fleetgen/pkg/gen/plan"
)

func TestABranchIsJudgedByWhatItChanges(t *testing.T) {
	r := newRepository(t)
	r.git("branch", "side")
	r.addRegion("ap")
	r.commit()
	tip := r.git("rev-parse", "HEAD")
	r.git("checkout", "side")

	if findings := r.check("main").Findings; findings.HasErrors() {
		t.Errorf("a branch that is only older than a region is refused: %v", findings)
	}
	if result, err := plan.Run(t.Context(), r.Project, "main"); err != nil || len(result.Changes) > 0 {
		t.Errorf("the plan of a branch that changes nothing is %+v, %v", result, err)
	}
	if !r.check(tip).Findings.HasErrors() {
		t.Error("forcing the branch over that commit would drop a region, and passes")
	}
	r.set("eu", "a", absent)
	if !r.check("main").Findings.HasErrors() {
		t.Error("a Fleet that the branch itself drops passes")
	}
}

func TestMovingTheProjectDoesNotHideADroppedFleet(t *testing.T) {
	r := newRepository(t)
	before, top := r.git("rev-parse", "HEAD"), r.Root
	if err := os.Mkdir(filepath.Join(top, "deploy"), 0o750); err != nil {
		t.Fatal(err)
	}
	r.git("mv", "regions", "out", "deploy")
	r.Project = gentest.Open(t, filepath.Join(top, "deploy"))
	r.write("path", `project: git: path: "deploy"`)
	r.commit()
	if findings := r.check(before).Findings; findings.HasErrors() {
		t.Errorf("the move alone is refused: %v", findings)
	}
	r.set("eu", "a", absent)
	r.generates(gen.GenerateOptions{AllowDisruption: true})
	projecttest.Commit(t, top)
	if !r.check(before).Findings.HasErrors() {
		t.Error("the dropped Fleet passes")
	}
}
