package gen_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/input/scaffold"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/onboard"
)

func TestAnOutdatedSchemaCopyIsNamed(t *testing.T) {
	p := gentest.ExampleWith(t)
	refresh := func() {
		if _, err := onboard.Init(t.Context(), p.Root, onboard.InitOptions{Refresh: true}); err != nil {
			t.Fatal(err)
		}
	}
	refresh()
	copied := filepath.Join(p.Root, scaffold.SchemaDir, "fleet.cue")
	if err := os.WriteFile(copied, []byte("package schema\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if findings := gentest.Findings(t, p); len(findings) != 1 || !strings.Contains(findings[0].Remedy, "init --refresh") {
		t.Fatalf("got %+v", findings)
	}
	refresh()
	if findings := gentest.Findings(t, p); len(findings) > 0 {
		t.Errorf("after a refresh: %+v", findings)
	}
}
