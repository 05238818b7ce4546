package gen_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
	"fleetgen/pkg/gen/internal/tree"
)

func TestOneMistakeGivesOneFinding(t *testing.T) {
	if findings := gentest.Findings(t, gentest.ExampleWith(t)); len(findings) > 0 {
		t.Fatalf("the example is not clean: %+v", findings)
	}
	for _, m := range projecttest.Mistakes(t) {
		t.Run(m.Name(), func(t *testing.T) {
			t.Parallel()
			findings := gentest.Findings(t, gentest.Project(t, m.Files))
			if len(findings) != 1 {
				t.Fatalf("got %d findings: %+v", len(findings), findings)
			}
			f := findings[0]
			at, text := fmt.Sprintf("%s:%d", strings.TrimPrefix(f.File, "regions/"), f.Line), f.Message+" "+f.Remedy
			if at != m.At || f.Rule != m.Rule || f.Path != m.Path || !strings.Contains(text, m.Says) ||
				f.Remedy == "" || strings.Contains(text, "disjunction") {
				t.Errorf("got %s %s %s: %s\nwant %s %s: …%s…", at, f.Rule, f.Path, text, m.At, m.Name(), m.Says)
			}
			if m.Mended != nil {
				gentest.Build(t, gentest.Project(t, m.Mended))
			}
		})
	}
}

func TestEveryInputAndProjectRuleHasACase(t *testing.T) {
	// These need more than input.
	covered := map[string]bool{
		diag.LimitRule.ID: true, "git-path": true, "git-url": true, "schema-copy": true, "embedded-file": true,
	}
	for _, m := range projecttest.Mistakes(t) {
		covered[m.Rule] = true
	}
	for _, group := range gen.RuleGroups() {
		if group.Title != "Input" && group.Title != "Project" {
			continue
		}
		for _, rule := range group.Rules {
			if !covered[rule.ID] {
				t.Errorf("no case for %s", rule.ID)
			}
		}
	}
	seen := map[string]bool{}
	for _, rule := range gen.Rules() {
		if seen[rule.ID] {
			t.Errorf("two rules are called %s", rule.ID)
		}
		seen[rule.ID] = true
	}
}

func TestIndependentMistakesComeTogether(t *testing.T) {
	findings := gentest.Findings(t, gentest.ExampleWith(t, "z.cue", `fleets: lobby: helth: {}
fleets: lobby: scheduling: "packed"
services: queue: replicas: 5
services: matchmaker: pod: hostNetwrk: true
regions: "eu-west": fleets: rankd: replicas: 1
regions: "us-east": fleets: ranked: autoscaler: buffer: maxReplicas: 5
regions: staging: timeZone: "Mars/Olympus"`))
	var lines []int
	for _, f := range findings {
		lines = append(lines, f.Line)
	}
	if got := fmt.Sprint(lines); got != "[2 3 4 5 6 7 8]" {
		t.Errorf("findings at lines %s: %+v", got, findings)
	}
}

func TestAMistakeThatReachesThirtyRegionsIsOneFinding(t *testing.T) {
	regions := "import \"list\"\n" + `for i in list.Range(0, 30, 1) {regions: "r\(i)": {
	clusters: a: server: "https://r\(i)"
	timeZone: "UTC"
	fleets: ranked: {autoscaler: buffer: maxReplicas: 50 + i, ports: game: protocol: "UDP"}
}}`
	for _, text := range []string{
		`fleets: ranked: ports: game: hostPort: 7000`,
		`fleets: ranked: volumeMounts: [{name: "none", mountPath: "/x"}]`,
		`regions: [=~"^r"]: fleets: ranked: autoscaler: buffer: minReplicas: 2`,
	} {
		findings := gentest.Findings(t, gentest.ExampleWith(t, "many.cue", regions, "z.cue", text))
		if len(findings) != 1 || findings[0].File != "regions/z.cue" || len(findings[0].Regions) < 30 {
			t.Errorf("%s: got %+v", text, findings)
		}
	}
}

// Each field of the sample studio is misspelt in turn, in the first place where it stands.
func TestAMisspeltFieldIsNotAlsoMissing(t *testing.T) {
	studio, _, err := gentest.Project(t, gentest.ReadTree(t, "../../regions")).Load()
	if err != nil {
		t.Fatal(err)
	}
	p := gentest.Project(t, map[string]string{"all.json": "{}", "config/server.ini": ""})
	tried, reported := map[string]bool{}, 0
	studio.Input.Walk(func(n *tree.Node) bool {
		key := n.Key
		if n.Parent == nil || n.Parent.Kind != tree.Map || tried[key] {
			return true
		}
		tried[key], n.Key = true, key[:len(key)/2]+key[len(key)/2+1:]
		findings := gentest.Findings(t, p.With(manifest.File{Path: "regions/all.json", Data: studio.Input.JSON()}))
		// The other keys are the user's own names, whose every use is a place to mend.
		if slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.Rule == "input-field" }) {
			reported++
			if len(findings) != 1 {
				t.Errorf("%s: %+v", n.Path(), findings)
			}
		}
		n.Key = key
		return true
	})
	if reported < 50 {
		t.Errorf("only %d misspelt fields were reported", reported)
	}
}
