package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"fleetgen/pkg/gen/diff"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

// Each case in the file is three sections: the objects before, the objects after, and the changes between them.
func TestCompare(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/changes.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for files := range slices.Chunk(archive.Files, 3) {
		t.Run(files[0].Name, func(t *testing.T) {
			var got strings.Builder
			for _, c := range diff.Compare(sideOf(t, files[0].Data), sideOf(t, files[1].Data)) {
				fmt.Fprintf(&got, "%s %s/%s\n", c.Impact, c.Kind, c.Name)
				for _, line := range slices.Concat(c.Details, c.Callouts) {
					fmt.Fprintf(&got, "  %s\n", line)
				}
			}
			if want := strings.TrimSpace(string(files[2].Data)); strings.TrimSpace(got.String()) != want {
				t.Errorf("got\n%s\nwant\n%s", &got, want)
			}
		})
	}
}

func sideOf(t *testing.T, yaml []byte) diff.Side {
	var side diff.Side
	target := manifest.Target{Region: "eu", Cluster: "main", Server: "https://eu.example.com", Namespace: "games"}
	for _, o := range projecttest.Objects(t, string(yaml)) {
		if o.Kind == "Application" {
			side.Argo = append(side.Argo, o)
		} else {
			target.Objects = append(target.Objects, o)
		}
	}
	side.Targets = []diff.Target{{Target: target}}
	return side
}

func TestDisruptions(t *testing.T) {
	fleet := func(replicas int, autoscaled bool) []manifest.Workload {
		return []manifest.Workload{{Kind: "Fleet", Name: "a", Replicas: replicas, Autoscaled: autoscaled}}
	}
	fixed, draining := fleet(3, false), fleet(0, false)
	autoscaled, firstCount, ignored := fleet(manifest.NoReplicas, true), fleet(0, true), fleet(manifest.NoReplicas, true)
	ignored[0].CountIgnored = true
	for name, tc := range map[string]struct {
		before, after []manifest.Workload
		want          []diff.Cause
	}{
		"dropped":                  {fixed, nil, []diff.Cause{diff.DroppedFleet}},
		"dropped after a drain":    {draining, nil, nil},
		"a count dropped":          {fixed, autoscaled, []diff.Cause{diff.DroppedReplicas}},
		"a first count dropped":    {firstCount, autoscaled, []diff.Cause{diff.DroppedReplicas}},
		"a drain undone":           {draining, autoscaled, nil},
		"a first count added":      {autoscaled, firstCount, []diff.Cause{diff.AddedReplicas}},
		"added under a known rule": {ignored, firstCount, nil},
		"made a fixed size":        {autoscaled, fixed, nil},
	} {
		var got []diff.Cause
		for _, d := range diff.Disruptions(tc.before, tc.after) {
			got = append(got, d.Cause)
		}
		if !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
