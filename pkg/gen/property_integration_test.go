//go:build integration

package gen_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/source"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

func TestStockKustomizeBuildsWhatWasChecked(t *testing.T) {
	studio := gentest.ReadTree(t, "../../regions")
	projects := []*gen.Project{gentest.ExampleWith(t, "z.cue", diskClass), gentest.Project(t, studio)}
	for seed := range uint64(6) {
		projects = append(projects, gentest.Project(t, projecttest.Random(seed)))
	}
	for _, p := range projects {
		gentest.Generate(t, p)
		build := func(dir string) []*manifest.Object {
			data, err := exec.CommandContext(t.Context(), "kustomize", "build", filepath.Join(p.Root, "out", dir)).Output()
			objects, findings := source.Parse(dir, data)
			if err != nil || len(findings) > 0 {
				t.Fatalf("kustomize build %s: %v %v", dir, err, findings)
			}
			return objects
		}
		checked := gentest.Build(t, p)
		sameObjects(t, "argocd", build("argocd"), checked.Argo)
		for _, target := range checked.Targets {
			sameObjects(t, target.Dir, build(target.Dir), target.Objects)
			if checked.Model.Region(target.Region).Clusters[0].Name == target.Cluster {
				sameObjects(t, "overlay "+target.Region, build("overlays/"+target.Region), target.Objects)
			}
		}
		if base := build("base"); len(base) != 3 {
			t.Errorf("the base has %d objects", len(base))
		}
	}
}
