//go:build integration

package rulebooks

import (
	"os"
	"path/filepath"
	"testing"

	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
)

func realCRDs(t *testing.T) []*manifest.Object {
	files, _ := filepath.Glob(filepath.Join(os.Getenv("CRD_DIR"), "*.yaml"))
	if len(files) == 0 {
		t.Fatal("point CRD_DIR at a folder with the real CRDs")
	}
	var objects []*manifest.Object
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		objects = append(objects, parse(t, string(data))...)
	}
	return objects
}

// The real CRDs must not change a verdict on the kinds that need none.
func TestRealCRDsRaiseNoFalseErrors(t *testing.T) {
	crds, findings := check.ParseCRDs(realCRDs(t))
	if len(findings) > 0 {
		t.Fatal(findings)
	}
	with, without := New(check.Options{CRDs: crds}), New(check.Options{})
	files, _ := filepath.Glob("../../../../../testdata/admission/cases/*.yaml")
	for _, file := range files {
		data, _ := os.ReadFile(file)
		set := check.Set{Objects: parse(t, string(data))}
		if got := with.Check(set); got.HasErrors() != without.Check(set).HasErrors() {
			t.Errorf("%s: the CRDs change the verdict: %v", filepath.Base(file), got)
		}
	}
}
