package gen_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	sigsyaml "sigs.k8s.io/yaml"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/pkg/gen/validate"
)

// sameObjects reports every object that only one side has, or that differs.
func sameObjects(t *testing.T, where string, got, want []*manifest.Object) {
	t.Helper()
	if len(got) != len(want) {
		t.Errorf("%s has %d objects, want %d", where, len(got), len(want))
	}
	for _, w := range want {
		i := slices.IndexFunc(got, func(g *manifest.Object) bool { return g.ID() == w.ID() })
		if i < 0 {
			t.Errorf("%s lacks %v", where, w.ID())
		} else if !tree.Equal(got[i].Node, w.Node) {
			t.Errorf("%s: %s\n got %s\nwant %s", where, w, got[i].Node.JSON(), w.Node.JSON())
		}
	}
}

func TestRandomProjects(t *testing.T) {
	for seed := range uint64(24) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			p := gentest.Project(t, projecttest.Random(seed))
			gentest.Generate(t, p)
			first := outOf(t, p)
			if again := gentest.Generate(t, p); len(again.Drift) > 0 || !maps.Equal(first, outOf(t, p)) {
				t.Errorf("a second run changed %+v", again.Drift)
			}

			checked := gentest.Build(t, p)
			built, err := gen.ReadOutput(os.DirFS(filepath.Join(p.Root, "out")))
			if err != nil || len(built.Targets) != len(checked.Targets) {
				t.Fatalf("out/ builds to %d targets, want %d: %v", len(built.Targets), len(checked.Targets), err)
			}
			sameObjects(t, "argocd", built.Argo, checked.Argo)
			for i, target := range checked.Targets {
				sameObjects(t, target.Dir, built.Targets[i].Objects, target.Objects)
			}
			verdict, err := validate.Run(validate.Options{Dir: p.Root, Paths: []string{"out/clusters", "out/argocd"}})
			if err != nil || verdict.Findings.HasErrors() {
				t.Errorf("validate: %v %+v", err, verdict)
			}
		})
	}
}

func TestTextStaysTextForKubectl(t *testing.T) {
	texts := projecttest.TrickyStrings()
	var input strings.Builder
	for i, text := range texts {
		fmt.Fprintf(&input, "objects: texts: data: k%d: %s\n", i, strconv.Quote(text))
	}
	p := gentest.ExampleWith(t, "z.cue",
		input.String()+`objects: texts: {apiVersion: "v1", kind: "ConfigMap", data: {no: "key", "012": "key"}}`)
	gentest.Generate(t, p)
	var configMap struct{ Data map[string]any } // any, so that a value read as a number shows
	if err := sigsyaml.Unmarshal([]byte(outOf(t, p)["overlays/eu-west/objects.yaml"]), &configMap); err != nil {
		t.Fatal(err)
	}
	for i, text := range texts {
		if got := configMap.Data[fmt.Sprint("k", i)]; got != text {
			t.Errorf("%q came back as %#v", text, got)
		}
	}
	if configMap.Data["no"] != "key" || configMap.Data["012"] != "key" {
		t.Errorf("keys were not kept as text: %v", configMap.Data)
	}
}
