package rulebooks

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// ruleCase is one file of an archive in testdata. The file holds YAML, and its name says what is expected:
//
//	fails RULE at PATH   the rule reports a field whose path ends with PATH, and there is at most one error
//	passes RULE          the rule reports nothing, and there is no error
//
// The cases in testdata/apiserver are single objects. A real API server confirms their verdicts, for a Fleet on its
// pod.
type ruleCase struct {
	name, rule, at, text string
	fails                bool
}

func readCases(t testing.TB, folder string) []ruleCase {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))
	var cases []ruleCase
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range archive.Files {
			verdict, rest, _ := strings.Cut(f.Name, " ")
			rule, at, _ := strings.Cut(rest, " at ")
			if verdict != "fails" && verdict != "passes" {
				t.Fatalf("%s: %q starts with neither fails nor passes", file, f.Name)
			}
			name := strings.TrimSuffix(filepath.Base(file), ".txtar") + "/" + f.Name
			cases = append(cases, ruleCase{name, rule, at, string(f.Data), verdict == "fails"})
		}
	}
	return cases
}

// sizeCase is a ConfigMap that is too large to keep in testdata.
func sizeCase(fails bool, syncOption string, size int) ruleCase {
	text := fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\n"+
		"metadata: {name: c, annotations: {argocd.argoproj.io/sync-options: %s}}\ndata: {a: %s}\n",
		syncOption, strings.Repeat("x", size))
	return ruleCase{fmt.Sprintf("size/%d bytes with %s", size, syncOption), "object-too-large", "", text, fails}
}

func storageLimitCases() []ruleCase {
	return []ruleCase{sizeCase(true, "Replace=true", 1<<20+1), sizeCase(false, "Replace=true", 1<<20-1)}
}

func allCases(t testing.TB) []ruleCase {
	applyLimit := []ruleCase{sizeCase(true, "Prune=false", 1<<18), sizeCase(false, "ServerSideApply=true", 1<<18)}
	return slices.Concat(readCases(t, "rules"), readCases(t, "apiserver"), storageLimitCases(), applyLimit)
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
	var set check.Set
	for _, o := range parse(t, text) {
		if o.Node.Get("set") == nil {
			set.Objects = append(set.Objects, o)
			continue
		}
		if err := json.Unmarshal(o.Node.Get("set").JSON(), &set); err != nil {
			t.Fatal(err)
		}
	}
	crds, findings := check.ParseCRDs(set.Objects)
	for _, problem := range check.PlatformProblems(set.Platform) {
		findings = append(findings, problem.Rule.At(diag.Pos{Line: 1}, problem.Path.String(), problem.Message))
	}
	return append(findings, New(check.Options{Now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), CRDs: crds}).Check(set)...)
}

func TestCases(t *testing.T) {
	for _, rc := range allCases(t) {
		t.Run(rc.name, func(t *testing.T) {
			findings := findingsOf(t, rc.text)
			i := slices.IndexFunc(findings, func(f diag.Finding) bool { return f.Rule == rc.rule })
			switch {
			case !rc.fails:
				if i >= 0 || findings.HasErrors() {
					t.Errorf("got %v\n%.2000s", findings, rc.text)
				}
			case i < 0:
				t.Errorf("got only %v\n%.2000s", findings, rc.text)
			case !strings.HasSuffix(findings[i].Path, rc.at) || findings[i].Line == 0:
				t.Errorf("got %v at %s\n%.2000s", findings[i], findings[i].Path, rc.text)
			case findings.Fold().Count(diag.Error) > 1:
				t.Errorf("one mistake gave several errors: %v\n%.2000s", findings, rc.text)
			}
		})
	}
}

func TestEveryRuleHasACase(t *testing.T) {
	// The scripts of cmd/fleetgen and the tests of package validate cover the rules that need a kustomization.
	failing := []string{"renamed-reference", "patch-replaces-list"}
	passing := slices.Clone(failing)
	for _, rc := range allCases(t) {
		if rc.fails {
			failing = append(failing, rc.rule)
		} else {
			passing = append(passing, rc.rule)
		}
	}
	seen := map[string]bool{}
	for _, rule := range Rules() {
		covered := slices.Contains(failing, rule.ID) && slices.Contains(passing, rule.ID)
		if !covered || seen[rule.ID] || rule.Purpose == "" || rule.Remedy == "" {
			t.Errorf("rule %s needs a failing and a passing case, a purpose, a remedy and an id of its own", rule.ID)
		}
		seen[rule.ID] = true
	}
}
