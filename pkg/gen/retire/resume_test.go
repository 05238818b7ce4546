package retire

import (
	"context"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

// studio has the regions eu and us, the fleet game with a canary, and a fleet that only us runs.
func studio(t *testing.T) *gen.Project {
	p := gentest.New(t)
	gentest.Write(t, p, "regions/more.cue", `package regions
fleets: game: canary: image: "r.example.com/game:2"
fleets: local: {extends: "game", state: "absent"}
regions: us: {
	clusters: blue: server:  "https://blue.example.com"
	clusters: green: server: "https://green.example.com"
	fleets: local: state:    "active"
}
`)
	gentest.Generate(t, p)
	return p
}

type command = func(context.Context, *gen.Project, Subject) (*Result, error)

// do runs a command, which must be refused with some text or, for "", succeed.
func do(t *testing.T, run command, p *gen.Project, what Subject, refusal string) *Result {
	t.Helper()
	result, err := run(t.Context(), p, what)
	if err != nil {
		t.Fatal(err)
	}
	if failed := result.Findings.HasErrors(); failed != (refusal != "") ||
		failed && !strings.Contains(result.Findings[0].Message+result.Findings[0].Remedy, refusal) {
		t.Fatalf("%s: got %v, want the refusal %q", what, result.Findings, refusal)
	}
	return result
}

// draining lists the Fleets that are draining, as CLUSTER/FLEET.
func draining(p *gen.Project) string {
	var names []string
	m, _, _ := p.LoadValid()
	for _, region := range m.Regions {
		for _, c := range region.Clusters {
			for _, f := range c.Fleets {
				if f.State == model.Draining {
					names = append(names, c.Name+"/"+f.Name)
				}
			}
		}
	}
	return strings.Join(names, " ")
}

func TestDrainReachesItsSubjectAndResumeUndoesIt(t *testing.T) {
	for what, want := range map[Subject]string{
		{Region: "eu"}:                                  "main/game main/game-canary",
		{Region: "us", Cluster: "blue"}:                 "blue/game blue/game-canary blue/local",
		{Region: "us", Cluster: "green", Fleet: "game"}: "green/game green/game-canary",
		{Region: "us", Fleet: "local"}:                  "blue/local green/local",
		{Region: "eu", Fleet: "game-canary"}:            "main/game-canary",
		{Fleet: "game-canary"}:                          "main/game-canary blue/game-canary green/game-canary",
	} {
		p := studio(t)
		before := gentest.ReadTree(t, filepath.Join(p.Root, "out"))
		if do(t, Drain, p, what, ""); draining(p) != want {
			t.Errorf("%s: %q are draining, want %q", what, draining(p), want)
		}
		if do(t, Resume, p, what, ""); !maps.Equal(before, gentest.ReadTree(t, filepath.Join(p.Root, "out"))) {
			t.Errorf("%s: out/ is not as it was before the drain", what)
		}
		if again := do(t, Resume, p, what, ""); len(again.Edited) > 0 {
			t.Errorf("%s: a second resume edited %v", what, again.Edited)
		}
	}
}

func TestResumeBesideOtherDrains(t *testing.T) {
	p := studio(t)
	do(t, Drain, p, Subject{Fleet: "game"}, "")
	do(t, Resume, p, Subject{Region: "us", Fleet: "game"}, "")
	if got := draining(p); got != "main/game main/game-canary" {
		t.Errorf("%q are draining", got)
	}
	do(t, Drain, p, Subject{Region: "us", Cluster: "blue"}, "")
	do(t, Drain, p, Subject{Region: "us"}, "")
	do(t, Resume, p, Subject{Region: "us", Cluster: "green"}, "run `fleetgen region resume us`")
	next := do(t, Resume, p, Subject{Region: "us"}, "").Next
	if last := next[len(next)-1]; last.Commands[0] != "fleetgen region resume us --cluster blue" {
		t.Errorf("the last step is %+v", last)
	}
}

func TestRemoveNeedsACommittedDrain(t *testing.T) {
	p, us := studio(t), Subject{Region: "us"}
	gentest.Write(t, p, model.ScaleFile("us"), "scale: {us: {game: {max: 50}}}\n")
	projecttest.Git(t, p.Root, "init", "--quiet", "--initial-branch=main")
	projecttest.Commit(t, p.Root)
	do(t, Remove, p, us, "out/ does not show region us as draining")
	do(t, Drain, p, us, "")
	do(t, Remove, p, us, "commit and push the drain by itself")
	projecttest.Commit(t, p.Root)
	do(t, Remove, p, Subject{Region: "eu", Cluster: "main"}, "the only cluster")
	if removed := do(t, Remove, p, us, ""); len(removed.Deleted) != 1 || removed.Deleted[0] != model.ScaleFile("us") {
		t.Errorf("deleted %v", removed.Deleted)
	}
	if m, _, _ := p.LoadValid(); len(m.Regions) != 1 {
		t.Errorf("%d regions are left", len(m.Regions))
	}
}
