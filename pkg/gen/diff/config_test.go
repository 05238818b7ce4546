package diff

import (
	"slices"
	"testing"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

func TestTwoVersionsOfAConfigAreOneChange(t *testing.T) {
	side := func(name, content string) Side {
		docs, err := tree.ParseYAML("", []byte(`{apiVersion: v1, kind: ConfigMap,
			metadata: {name: `+name+`, labels: {fleetgen/config: game}}, `+content+`}`))
		if err != nil {
			t.Fatal(err)
		}
		var target Target
		target.Region, target.Objects = "eu", []*manifest.Object{manifest.FromNode(docs[0])}
		return Side{Targets: []Target{target}}
	}
	changes := Compare(
		side("game-1", `data: {a.ini: "x=1\ny=2\nz=3\n", b.ini: "x\n", same: s, old: o}, binaryData: {map: AAE=}`),
		side("game-2", `data: {a.ini: "x=1\ny=5\nz=3\n", b.ini: "x\ny\n", same: s, new: o}, binaryData: {map: AAI=}`),
	)
	want := []string{
		"a.ini: y=2 → y=5", "b.ini: adds y", "new: added", "map: the binary content changes", "old: removed",
	}
	if len(changes) != 1 || changes[0].Name != "game" || !slices.Equal(changes[0].Details, want) {
		t.Errorf("got %+v, want one change of game with %q", changes, want)
	}
}
