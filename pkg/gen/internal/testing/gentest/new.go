package gentest

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
)

// New writes a project that has the region eu and the fleet game, and opens it.
func New(t testing.TB) *gen.Project {
	t.Helper()
	return Project(t, map[string]string{"project.cue": `package regions
project: {name: "p", git: url: "https://git.example.com/p.git", hookImage: "r.example.com/fleetgen:1"}
regions: eu: {timeZone: "UTC", operators: ["sre"], clusters: main: server: "https://eu.example.com"}
fleets: game: {
	image: "r.example.com/game:1"
	ports: game: containerPort: 7777
	resources: requests: {cpu: 1, memory: "1Gi"}
	autoscaler: buffer: {bufferSize: 2, minReplicas: 2, maxReplicas: 20}
}
`})
}

// Write writes a file, whose path is from the project's root.
func Write(t testing.TB, p *gen.Project, name, text string) {
	t.Helper()
	name = filepath.Join(p.Root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// Refused generates a project, which must fail with an error of the rule, and returns that error.
func Refused(t testing.TB, p *gen.Project, rule string) diag.Finding {
	t.Helper()
	result, err := p.Generate(t.Context(), gen.GenerateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	i := slices.IndexFunc(result.Findings, func(f diag.Finding) bool { return f.Rule == rule && f.Severity == diag.Error })
	if i < 0 {
		t.Fatalf("no error of rule %s among %v", rule, result.Findings)
	}
	return result.Findings[i]
}
