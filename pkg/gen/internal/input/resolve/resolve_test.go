package resolve

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/load"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

const project = `package regions
project: {name: "p", git: url: "https://git.example.com/p.git"}
environments: live: {}
regions: eu: {environment: "live", clusters: main: server: "https://eu.example.com"}
regions: us: {environment: "live", clusters: main: server: "https://us.example.com"}
`

// outcome is what a case expects.
type outcome struct {
	// Errors are given as "line: rule: message; remedy".
	Errors []string `json:"errors"`
	// Regions gives, by region and workload, some fields of the merged workload. null means that it does not run there.
	Regions map[string]map[string]map[string]any `json:"regions"`
	// Schedules gives, by region and fleet, the schedules in the order in which Agones tries them.
	Schedules map[string]map[string][]string `json:"schedules"`
}

// Each archive in testdata holds pairs of files: NAME.cue is added to the project above, and NAME.yaml is the outcome.
func TestMerging(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(archive.Files); i += 2 {
			input := archive.Files[i]
			t.Run(filepath.Base(name)+"/"+input.Name, func(t *testing.T) {
				var want outcome
				if err := yaml.UnmarshalStrict(archive.Files[i+1].Data, &want); err != nil {
					t.Fatal(err)
				}
				p, findings := resolveInput(t, input.Data)
				checkErrors(t, findings, want.Errors)
				for _, region := range p.Regions {
					checkWorkloads(t, region, want.Regions[region.Name])
					checkSchedules(t, region, want.Schedules[region.Name])
				}
			})
		}
	}
}

func resolveInput(t *testing.T, text []byte) (*model.Project, diag.Findings) {
	t.Helper()
	pkg, findings := load.Evaluate(load.Input{Root: t.TempDir(), MaxDepth: 100, Files: []manifest.File{
		{Path: "regions/case.cue", Data: append([]byte("package regions, "), text...)},
		{Path: "regions/project.cue", Data: []byte(project)},
	}})
	input := pkg.Tree
	if input == nil {
		t.Fatal(findings)
	}
	p, more := Project(input)
	return p, append(findings, more...).Fold()
}

func checkErrors(t *testing.T, findings diag.Findings, want []string) {
	t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, fmt.Sprintf("%d: %s: %s; %s", f.Line, f.Rule, f.Message, f.Remedy))
	}
	if got, want := strings.Join(got, "\n"), strings.Join(want, "\n"); got != want {
		t.Errorf("got errors:\n%s\nwant:\n%s", got, want)
	}
}

func checkWorkloads(t *testing.T, region *model.Region, want map[string]map[string]any) {
	t.Helper()
	merged, c := map[string]*tree.Node{}, region.Clusters[0]
	for _, f := range c.Fleets {
		merged[f.Key] = f.Source
	}
	for _, s := range c.Services {
		merged[s.Key] = s.Source
	}
	for _, s := range c.Secrets {
		merged[s.Key] = s.Source
	}
	for _, o := range c.Objects {
		merged[o.Key] = o.Source
	}
	for key, fields := range want {
		if runs := merged[key] != nil; runs != (fields != nil) {
			t.Errorf("%s runs in %s: %t", key, region.Name, runs)
		}
		for field, value := range fields {
			got := []byte("null\n")
			if n := merged[key].Get(field); n != nil {
				got, _ = yaml.JSONToYAML(n.JSON())
			}
			if want, _ := yaml.Marshal(value); string(got) != string(want) {
				t.Errorf("%s of %s in %s is\n%swant\n%s", field, key, region.Name, got, want)
			}
		}
	}
}

func checkSchedules(t *testing.T, region *model.Region, want map[string][]string) {
	t.Helper()
	for fleet, order := range want {
		var got []string
		for _, entry := range region.Clusters[0].Fleet(fleet).Autoscaler.Compiled().Chain {
			got = append(got, entry.ID)
		}
		if fmt.Sprint(got) != fmt.Sprint(order) {
			t.Errorf("%s in %s tries %v, want %v", fleet, region.Name, got, order)
		}
	}
}
