package layout_test

import (
	"strings"
	"testing"

	"fleetgen/pkg/gen/layout"
)

func TestSimilarNamesAreKeptApart(t *testing.T) {
	for _, pair := range [][2]string{{"us-east", "us-west"}, {"eu-1", "eu-2"}, {"a", "b"}, {"ranked", "ranked-canary"}} {
		text := layout.Slotted("  ", []layout.Entry{{Name: pair[0], Lines: "- x\n"}, {Name: pair[1], Lines: "- x\n"}})
		if strings.Count(text, "\n  - x\n") != 2 || strings.Contains(text, "x\n  - x") {
			t.Errorf("%v:\n%s", pair, text)
		}
	}
}

func TestWhatAPathBelongsTo(t *testing.T) {
	for name, want := range map[string][2]string{
		"overlays/eu/fleet-ranked-canary.yaml": {"eu", "ranked-canary"},
		"clusters/eu/main/kustomization.yaml":  {"eu", ""},
		layout.AppProjectFile("us-east"):       {"us-east", ""},
		"argocd/applicationset.yaml":           {"", ""},
		"overlays/README.md":                   {"", ""},
	} {
		if got := [2]string{layout.RegionOf(name), layout.KeyOf(name)}; got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
