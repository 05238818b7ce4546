package guard_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

// editOut replaces text in a file of out/, to make it what an earlier run would have written.
func (r repository) editOut(name, old, now string) {
	r.t.Helper()
	file := gentest.Replaced(r.t, r.Project, "out/"+name, old, now)
	if err := os.WriteFile(filepath.Join(r.Root, file.Path), file.Data, 0o600); err != nil {
		r.t.Fatal(err)
	}
}

// commitWithVersionOne commits out/ with an index of the first release's format.
func (r repository) commitWithVersionOne() {
	r.editOut(".fleetgen-index", "version 3", "version 1\nworkload eu main https://eu.example.com p-eu Fleet b 3 fixed")
	r.git("add", "--all")
	r.git("rm", "-rf", "out/.fleetgen")
	projecttest.Commit(r.t, r.Root)
}

func TestVersionOneKeepsItsRefusals(t *testing.T) {
	r := newRepository(t)
	r.write("secret", `secrets: keys: external: {store: "vault", keys: a: key: "a"}
fleets: a: env: KEY: secretKeyRef: {name: "keys", key: "a"}`)
	r.commit()
	r.editOut("overlays/eu/secret-keys.yaml", "Prune=false,", "")
	r.commitWithVersionOne()

	r.set("eu", "b", absent)
	r.write("secret", "")
	r.deleteOut()
	var rules []string
	for _, f := range r.check("HEAD").Findings {
		rules = append(rules, string(f.Severity)+" "+f.Rule)
	}
	if got := strings.Join(rules, ", "); got != "error drops-dependency, error drops-fleet" {
		t.Errorf("got %s", got)
	}

	r.git("reset", "--hard")
	r.commit()
	if result := r.check("HEAD~1"); len(result.Findings)+len(result.Drift) > 0 {
		t.Errorf("after the migration: %+v", result)
	}
}

func TestAnEndedScheduleBlocksOnlyAChangeToItsAutoscaler(t *testing.T) {
	const event = fixed + ", " + autoscaled + `, autoscaler: schedules: launch: {
	between: {start: "2001-01-01T00:00:00Z", end: "2999-01-01T00:00:00Z"}
	buffer: {bufferSize: 5, maxReplicas: 20}
}`
	ended := strings.Replace(event, "2999", "2002", 1)
	r := newRepository(t)
	r.set("eu", "a", ended)
	if r.generates(gen.GenerateOptions{AllowDisruption: true}) {
		t.Fatal("a schedule that has ended can be deployed")
	}
	// This is the project some time after the schedule was deployed.
	r.set("eu", "a", event)
	r.commit()
	r.set("eu", "a", ended)
	r.editOut("overlays/eu/fleet-a.yaml", "2999", "2002")
	r.commitWithVersionOne()
	r.commit()

	r.set("us", "a", draining)
	r.set("eu", "a", ended+`, image: "r.example.com/game:2"`)
	if !r.generates(gen.GenerateOptions{}) {
		t.Error("the schedule blocks a drain elsewhere, or a new build")
	}
	r.set("eu", "a", strings.Replace(ended, "maxReplicas: 9", "maxReplicas: 10", 1))
	if r.generates(gen.GenerateOptions{}) {
		t.Error("the autoscaler can be changed, although Agones would refuse that")
	}
}
