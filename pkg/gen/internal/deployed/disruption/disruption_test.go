package disruption

import (
	"slices"
	"testing"

	"fleetgen/pkg/gen/internal/manifest"
)

func TestBetween(t *testing.T) {
	fleet := func(replicas int, autoscaled bool) []manifest.Workload {
		return []manifest.Workload{{Kind: "Fleet", Name: "a", Replicas: replicas, Autoscaled: autoscaled}}
	}
	fixed, draining := fleet(3, false), fleet(0, false)
	autoscaled, firstCount, ignored := fleet(manifest.NoReplicas, true), fleet(0, true), fleet(manifest.NoReplicas, true)
	ignored[0].CountIgnored = true
	for name, tc := range map[string]struct {
		before, after []manifest.Workload
		want          []Cause
	}{
		"dropped":                  {fixed, nil, []Cause{DroppedFleet}},
		"dropped after a drain":    {draining, nil, nil},
		"a count dropped":          {fixed, autoscaled, []Cause{DroppedReplicas}},
		"a first count dropped":    {firstCount, autoscaled, []Cause{DroppedReplicas}},
		"a drain undone":           {draining, autoscaled, nil},
		"a first count added":      {autoscaled, firstCount, []Cause{AddedReplicas}},
		"added under a known rule": {ignored, firstCount, nil},
		"made a fixed size":        {autoscaled, fixed, nil},
	} {
		var got []Cause
		for _, d := range Between(tc.before, tc.after) {
			got = append(got, d.Cause)
		}
		if !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
