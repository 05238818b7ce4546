package gen_test

import (
	"fmt"
	"strings"
	"testing"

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
