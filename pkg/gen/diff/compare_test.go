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
	side.Targets, side.Recorded = []diff.Target{{Target: target}}, target.Workloads()
	return side
}
