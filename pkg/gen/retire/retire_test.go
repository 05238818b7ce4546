package retire

import (
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

func TestDrainAndRemoveAnyRegion(t *testing.T) {
	for seed := range uint64(8) {
		p := gentest.Generated(t, projecttest.Random(seed))
		m, _, _ := p.Load()
		what := Subject{Region: m.Regions[0].Name}
		if retired, err := Drain(t.Context(), p, what); err != nil || retired.Findings.HasErrors() {
			t.Fatalf("seed %d: drain: %+v, %v", seed, retired.Result, err)
		}
		retired, err := Remove(t.Context(), p, what)
		if err != nil || retired.Findings.HasErrors() {
			t.Fatalf("seed %d: remove: %+v, %v", seed, retired.Result, err)
		}
		for _, other := range m.Regions[1:] {
			inOther := func(d gen.Drift) bool { return strings.Contains(d.Path, "/"+other.Name+"/") }
			if slices.ContainsFunc(retired.Drift, inOther) {
				t.Errorf("seed %d: removing %s changed %s", seed, what.Region, other.Name)
			}
		}
		if after, _, _ := p.Load(); after.Input.Has("regions", what.Region) {
			t.Errorf("seed %d: %s is still in the input", seed, what.Region)
		}
	}
}
