package guard_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

// repository is a project in git, with the regions eu and us. Each has the fleets a and b.
type repository struct {
	*gen.Project
	t *testing.T
}

// The ways in which a fleet can be sized.
const (
	fixed      = `replicas: 3`
	autoscaled = `autoscaler: buffer: {bufferSize: 2, maxReplicas: 9}`
	draining   = `replicas: 3, state: "draining"`
	absent     = `replicas: 3, state: "absent"`
)

func newRepository(t *testing.T) repository {
	r := repository{t: t, Project: gentest.Project(t, map[string]string{
		"images.yaml": "images: {}\n",
		"project.cue": `package regions
project: {name: "p", git: url: "https://git.example.com/p.git", hookImage: "r.example.com/fleetgen:1"}
regions: [Name=string]: {timeZone: "UTC", operators: ["sre"], clusters: main: server: "https://\(Name).example.com"}
_server: {image: "r.example.com/game:1", ports: game: containerPort: 7777, resources: requests: {cpu: 1, memory: "1Gi"}}
fleets: {a: _server, b: _server}`,
	})}
	r.git("init", "--initial-branch=main")
	r.addRegion("eu")
	r.addRegion("us")
	r.commit()
	return r
}

func (r repository) write(name, text string) {
	r.t.Helper()
	file := filepath.Join(r.Root, "regions", name+".cue")
	if err := os.WriteFile(file, []byte("package regions\n"+text), 0o600); err != nil {
		r.t.Fatal(err)
	}
}

func (r repository) addRegion(name string) {
	r.set(name, "a", fixed)
	r.set(name, "b", fixed)
}

func (r repository) set(region, fleet, fields string) {
	r.write(region+"-"+fleet, fmt.Sprintf("regions: %q: fleets: %q: {%s}\n", region, fleet, fields))
}

func (r repository) git(args ...string) string {
	r.t.Helper()
	return projecttest.Git(r.t, r.Root, args...)
}

func (r repository) tryGit(args ...string) bool {
	_, err := projecttest.TryGit(r.t, r.Root, args...)
	return err == nil
}

// commit generates, which must succeed, and commits.
func (r repository) commit() {
	r.t.Helper()
	gentest.Generate(r.t, r.Project)
	projecttest.Commit(r.t, r.Root)
}

// generates reports whether generate accepts the input.
func (r repository) generates(options gen.GenerateOptions) bool {
	r.t.Helper()
	result, err := r.Generate(r.t.Context(), options)
	if err != nil {
		r.t.Fatal(err)
	}
	return !result.Findings.HasErrors()
}

func (r repository) check(against string) *gen.Result {
	r.t.Helper()
	result, err := r.Check(r.t.Context(), against)
	if err != nil {
		r.t.Fatal(err)
	}
	return result
}

func (r repository) deleteOut() {
	if err := os.RemoveAll(filepath.Join(r.Root, "out")); err != nil {
		r.t.Fatal(err)
	}
}
