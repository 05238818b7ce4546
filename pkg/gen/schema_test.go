package gen_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/load"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/edit"
	"fleetgen/pkg/gen/internal/gentest"
	"fleetgen/pkg/gen/internal/projecttest"
	"fleetgen/pkg/gen/internal/scaffold"
	"fleetgen/pkg/gen/onboard"
)

// unify applies the schema as stock cue does, in one unification.
func unify(t *testing.T, p *gen.Project) error {
	t.Helper()
	if err := edit.Save(p.Root, append(scaffold.Absent(p.Root, scaffold.EditorSupport()), scaffold.SchemaCopy()...)); err != nil {
		t.Fatal(err)
	}
	instance := load.Instances([]string{"./regions"}, &load.Config{Dir: p.Root})[0]
	return cuecontext.New().BuildInstance(instance).Validate(cue.Concrete(true))
}

// fleetgen walks the schema itself, for the sake of its messages. It must come to CUE's verdict.
func TestStockCUEAgreesWithTheChecker(t *testing.T) {
	for _, m := range mistakes() {
		rule := strings.Fields(m.want)[1]
		bySchema := rule == "input-field" || rule == "input-value" || rule == "input-required"
		if !strings.HasSuffix(m.file, ".cue") || !bySchema && strings.HasPrefix(rule, "input-") {
			continue
		}
		t.Run(m.want, func(t *testing.T) {
			t.Parallel()
			p := gentest.ExampleWith(t, m.file, m.text)
			if err := unify(t, p); (err != nil) != bySchema {
				t.Errorf("CUE says %v", err)
			}
			// With the schema imported, as after init, the message is still fleetgen's own.
			if findings := gentest.Findings(t, p); len(findings) != 1 || findings[0].Rule != rule {
				t.Errorf("with the schema imported: %+v", findings)
			}
		})
	}
	for seed := range uint64(5) {
		if err := unify(t, gentest.Project(t, projecttest.Random(seed))); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestAnOutdatedSchemaCopyIsNamed(t *testing.T) {
	p := gentest.ExampleWith(t)
	if _, err := onboard.Init(t.Context(), p.Root, onboard.InitOptions{Refresh: true}); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(p.Root, scaffold.SchemaDir, "fleet.cue"), []byte("package schema\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if findings := gentest.Findings(t, p); len(findings) != 1 || !strings.Contains(findings[0].Remedy, "init --refresh") {
		t.Fatalf("got %+v", findings)
	}
	if _, err := onboard.Init(t.Context(), p.Root, onboard.InitOptions{Refresh: true}); err != nil || len(gentest.Findings(t, p)) > 0 {
		t.Errorf("after a refresh: %v %+v", err, gentest.Findings(t, p))
	}
}
