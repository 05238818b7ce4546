package check

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// ruleCase is a failing and a passing input in one text: each «bad¦good» in it reads one way or the other.
type ruleCase struct {
	rule string
	// at ends the path of the finding.
	at   string
	text string
}

func (rc ruleCase) variants() (bad, good string) {
	choice := regexp.MustCompile(`«([^¦]*)¦([^»]*)»`)
	return choice.ReplaceAllString(rc.text, "$1"), choice.ReplaceAllString(rc.text, "$2")
}

func allCases() []ruleCase {
	return slices.Concat(agonesCases(), refusedByTheAPIServer(), workloadCases(), betweenCases(), argoCases())
}

func parse(t testing.TB, text string) []*manifest.Object {
	t.Helper()
	docs, err := tree.ParseYAML("case.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	var objects []*manifest.Object
	for _, doc := range docs {
		objects = append(objects, manifest.FromNode(doc))
	}
	return objects
}

// findingsOf checks a text. A document with the field set gives the rest of the Set.
func findingsOf(t testing.TB, text string) diag.Findings {
	t.Helper()
	var set Set
	for _, o := range parse(t, text) {
		if o.Node.Get("set") == nil {
			set.Objects = append(set.Objects, o)
			continue
		}
		if err := json.Unmarshal(o.Node.Get("set").JSON(), &set); err != nil {
			t.Fatal(err)
		}
	}
	crds, findings := ParseCRDs(set.Objects)
	for _, problem := range CheckPlatform(set.Platform) {
		findings = append(findings, problem.Rule.At(diag.Pos{Line: 1}, problem.Path.String(), problem.Message))
	}
	return append(findings, New(Options{Now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), CRDs: crds}).Check(set)...)
}

func TestEachRuleFailsAndPasses(t *testing.T) {
	for _, rc := range allCases() {
		t.Run(rc.rule+"/"+rc.at, func(t *testing.T) {
			bad, good := rc.variants()
			ofRule := func(f diag.Finding) bool { return f.Rule == rc.rule }
			findings := findingsOf(t, bad)
			if i := slices.IndexFunc(findings, ofRule); i < 0 || !strings.HasSuffix(findings[i].Path, rc.at) || findings[i].Line == 0 {
				t.Errorf("the failing case gave %v\n%s", findings, bad)
			}
			if findings.Fold().Count(diag.Error) > 1 {
				t.Errorf("one mistake gave several errors: %v\n%s", findings, bad)
			}
			if findings := findingsOf(t, good); findings.HasErrors() || slices.ContainsFunc(findings, ofRule) {
				t.Errorf("the passing case gave %v\n%s", findings, good)
			}
		})
	}
}

func TestEveryRuleHasACase(t *testing.T) {
	// The scripts in testdata cover the rules about reading.
	covered := []string{Syntax.ID, BuildFailed.ID, NotChecked.ID}
	for _, rc := range allCases() {
		covered = append(covered, rc.rule)
	}
	seen := map[string]bool{}
	for _, rule := range Rules() {
		if !slices.Contains(covered, rule.ID) || seen[rule.ID] || rule.Purpose == "" || rule.Remedy == "" {
			t.Errorf("rule %s needs a case, a purpose, a remedy and an id of its own", rule.ID)
		}
		seen[rule.ID] = true
	}
}

// The builders below write one document each, in flow style, with the given fields added.

func doc(apiVersion, kind, name, rest string) string {
	return "---\n{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: " + name + "}, " + rest + "}\n"
}

func given(set string) string { return "---\nset: {" + set + "}\n" }

func onAgones(version string) string {
	return given("platform: {versions: {agones: '" + version + "'}}")
}

func join(fields ...string) string {
	return strings.Join(slices.DeleteFunc(fields, func(field string) bool { return field == "" }), ", ")
}

func podSpec(pod, container string) string {
	return "spec: {" + join("containers: [{"+join("name: game, image: 'game:1'", container)+"}]", pod) + "}"
}

func podDoc(pod, container string) string { return doc("v1", "Pod", "p", podSpec(pod, container)) }

func fleetDoc(spec, server, pod, container string) string {
	return doc("agones.dev/v1", "Fleet", "f", "spec: {"+join("template: {spec: {"+join("template: {"+podSpec(pod, container)+"}", server)+"}}", spec)+"}")
}

func portsDoc(ports, pod string) string { return fleetDoc("", "ports: ["+ports+"]", pod, "") }

func policyDoc(policy string) string {
	return doc("autoscaling.agones.dev/v1", "FleetAutoscaler", "a", "spec: {fleetName: f, policy: {"+policy+"}}")
}

const buffer = "type: Buffer, buffer: {bufferSize: 2, maxReplicas: 8}"

func scheduleDoc(end, period string) string {
	return policyDoc("type: Schedule, schedule: {between: {start: '2020-01-01T00:00:00Z', end: '" + end + "T00:00:00Z'}, " +
		"activePeriod: {" + period + "}, policy: {" + buffer + "}}")
}

func workloadSpec(spec, pod, container string) string {
	return "spec: {" + join("selector: {matchLabels: {app: w}}, template: {metadata: {labels: {app: w}}, "+podSpec(pod, container)+"}", spec) + "}"
}

func deploymentDoc(spec, pod, container string) string {
	return doc("apps/v1", "Deployment", "w", workloadSpec(spec, pod, container))
}

func rolloutDoc(strategy string) string {
	return doc("argoproj.io/v1alpha1", "Rollout", "w", workloadSpec("strategy: {"+strategy+"}", "", ""))
}

func serviceDoc(spec string) string { return doc("v1", "Service", "s", "spec: {"+spec+"}") }

const onDeployment = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: w}, maxReplicas: 4"

func hpaDoc(spec string) string {
	return doc("autoscaling/v2", "HorizontalPodAutoscaler", "h", "spec: {"+spec+"}")
}
