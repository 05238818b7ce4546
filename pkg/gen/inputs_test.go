package gen_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/onboard"
)

// TestInputs adds each file of testdata/inputs to a new project with the region eu, and generates.
// The file's first comments say what must happen:
//
//	// expect: pass, warning or error. A warning or error must be reported in the file. A pass may have warnings.
//	// has: text that a finding, its remedy or a file in out/ must have. A finding ends with its [rule-id].
//	// lacks: text that none of them may have.
//	// order: variables that a container must have, one after the other.
func TestInputs(t *testing.T) {
	for name, input := range gentest.ReadTree(t, gentest.InRepository(t, "testdata/inputs")) {
		t.Run(strings.TrimSuffix(name, ".cue"), func(t *testing.T) {
			t.Parallel()
			findings, output := generateWith(t, name, input)
			wants := regexp.MustCompile(`(?m)^// (expect|has|lacks|order): (.*\S)`).FindAllStringSubmatch(input, -1)
			if len(wants) == 0 {
				t.Fatal(`the file has no line "// expect: ..."`)
			}
			for _, want := range wants {
				kind, text := want[1], want[2]
				if kind == "order" {
					if !regexp.MustCompile(`(?s)name: ` + strings.ReplaceAll(text, " ", `\n[^\n]*\n *- name: `)).MatchString(output) {
						t.Errorf("does not hold: %s", want[0])
					}
				} else if kind == "expect" && !hasVerdict(findings, name, text) ||
					kind != "expect" && strings.Contains(output, text) != (kind == "has") {
					t.Errorf("does not hold: %s\nfindings: %v", want[0], findings)
				}
			}
		})
	}
}

// generateWith returns the findings, and the text of both the findings and out/.
func generateWith(t *testing.T, name, input string) (diag.Findings, string) {
	t.Helper()
	dir := t.TempDir()
	started, err := onboard.Init(t.Context(), dir, onboard.InitOptions{Name: "arena", Region: "eu"})
	if err != nil || started.Findings.HasErrors() {
		t.Fatal(started, err)
	}
	if err := os.WriteFile(filepath.Join(dir, "regions", name), []byte(input), 0o600); err != nil {
		t.Fatal(err)
	}
	result, err := gentest.Open(t, dir).Generate(t.Context(), gen.GenerateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var output strings.Builder
	for _, finding := range result.Findings {
		fmt.Fprintln(&output, finding, finding.Remedy)
	}
	if !result.Findings.HasErrors() {
		for _, text := range gentest.ReadTree(t, filepath.Join(dir, "out")) {
			output.WriteString(text)
		}
	}
	return result.Findings, output.String()
}

func hasVerdict(findings diag.Findings, file, verdict string) bool {
	reported := slices.ContainsFunc(findings, func(f diag.Finding) bool {
		return string(f.Severity) == verdict && filepath.Base(f.File) == file
	})
	return findings.HasErrors() == (verdict == "error") && (verdict == "pass" || reported)
}
