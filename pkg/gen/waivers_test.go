package gen_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/testing/gentest"
)

func TestWaivers(t *testing.T) {
	const oversized = `regions: [=~"-"]: fleets: lobby: autoscaler: buffer: {bufferSize: 30, maxReplicas: 40}` + "\n"
	for waiver, want := range map[string]string{
		`{rule: "oversized-buffer", region: "eu-west", reason: "launch"}`:               "[us-east]",
		`{rule: "oversized-buffer", object: "lobby", reason: "launch"}`:                 "",
		`{rule: "oversized-buffer", object: "FleetAutoscaler/lobby", reason: "launch"}`: "",
	} {
		got := ""
		for _, f := range gentest.Findings(t, gentest.ExampleWith(t, "z.cue", oversized+"project: waivers: ["+waiver+"]")) {
			got += fmt.Sprint(f.Regions)
		}
		if got != want {
			t.Errorf("%s leaves %q, want %q", waiver, got, want)
		}
	}
	findings := gentest.Findings(t, gentest.ExampleWith(t, "z.cue", `fleets: lobby: ports: b: {}
project: waivers: [{rule: "port-policy", object: "lobby", reason: "x"}]`))
	if len(findings) != 2 || findings[0].Rule != "port-policy" ||
		!strings.Contains(findings[1].Message, "cannot be waived") {
		t.Errorf("an error that a cluster would give was waived: %+v", findings)
	}
}

func TestAProjectCanAllowUnpinnedImages(t *testing.T) {
	const images = `fleets: lobby: {
		sidecars: a: image: "nginx"
		pod: initContainers: [{name: "b", image: "busybox:latest"}]
	}`
	allowing := gentest.ExampleWith(t, "z.cue", "project: allowUnpinnedImages: true\n"+images)
	if findings := gentest.Findings(t, allowing); len(findings) > 0 {
		t.Errorf("got %+v", findings)
	}
	findings := gentest.Findings(t,
		gentest.ExampleWith(t, "z.cue", `fleets: lobby: pod: initContainers: [{name: "b", image: "busybox:latest"}]`))
	if len(findings) != 1 || !findings.HasErrors() || findings[0].Path != "fleets.lobby.pod.initContainers[0].image" {
		t.Errorf("an image that passes through: %+v", findings)
	}
}

// Each file of testdata/waivable breaks the rule that it is named after. The part before "// then" is deployed first.
func TestEveryWaivedErrorLeavesAWholeOutput(t *testing.T) {
	cases := gentest.ReadTree(t, gentest.InRepository(t, "testdata/waivable"))
	for _, rule := range gen.Rules() {
		if !rule.Policy {
			continue
		}
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			input, found := cases[rule.ID+".cue"]
			if !found {
				t.Fatalf("add testdata/waivable/%s.cue", rule.ID)
			}
			p := gentest.New(t)
			if before, after, twoSteps := strings.Cut(input, "// then\n"); twoSteps {
				gentest.Write(t, p, "regions/case.cue", before)
				gentest.Generate(t, p)
				input = "package regions\n" + after
			}
			gentest.Write(t, p, "regions/case.cue", input)
			refused := gentest.Refused(t, p, rule.ID)
			waivers := ""
			for _, region := range append(refused.Regions, "eu") {
				waivers += fmt.Sprintf(`{rule: %q, region: %q, reason: "a test"},`, rule.ID, region)
			}
			gentest.Write(t, p, "regions/waivers.cue", "package regions\nproject: waivers: ["+waivers+"]")
			regions := gentest.Generate(t, p).Regions

			out := os.DirFS(filepath.Join(p.Root, "out"))
			if deployed, err := gen.ReadOutput(out); err != nil || len(deployed.Targets) != regions {
				t.Errorf("out/ deploys %d of %d regions: %v", len(deployed.Targets), regions, err)
			}
			if _, err := fs.Stat(out, "argocd-settings"); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestAnOutputWithErrorsHasNoFiles(t *testing.T) {
	out, err := gentest.ExampleWith(t, "z.cue", `regions: staging: fleets: lobby: ports: b: {}`).Build()
	if err != nil || !out.Findings.HasErrors() || len(out.Files) > 0 {
		t.Errorf("got %d files, %v and %v", len(out.Files), out.Findings, err)
	}
}
