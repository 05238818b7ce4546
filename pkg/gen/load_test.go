package gen_test

import (
	"os"
	"path/filepath"
	"testing"

	"fleetgen/pkg/gen/internal/testing/gentest"
)

func TestOwnPackagesCanBeImported(t *testing.T) {
	p := gentest.ExampleWith(t, "z.cue", "import \"studio.example/lib\"\nfleets: lobby: lib.defaults")
	for name, text := range map[string]string{
		"cue.mod/module.cue": "module: \"studio.example\"\nlanguage: version: \"v0.14.0\"\n",
		"lib/lib.cue":        "package lib\n\ndefaults: scheduling: \"Spread\"\n",
	} {
		name = filepath.Join(p.Root, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if findings := gentest.Findings(t, p); len(findings) != 1 || findings[0].Pos.String() != "lib/lib.cue:3:11" {
		t.Errorf("got %+v", findings)
	}
}
