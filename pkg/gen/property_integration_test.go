//go:build integration

package gen

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"fleetgen/pkg/gen/internal/apiserver/apiservertest"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/projecttest"
)

func TestAPIServerTakesRandomProjects(t *testing.T) {
	server := apiservertest.Start(t)
	for seed := range uint64(10) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			verifyOK(t, generatedProject(t, projecttest.Random(seed)), server)
		})
	}
}

func TestStockKustomizeBuildsWhatWasChecked(t *testing.T) {
	studio := readTree(t, "../../regions")
	projects := []*Project{exampleWith(t, "z.cue", diskClass), projectOf(t, studio)}
	for seed := range uint64(6) {
		projects = append(projects, projectOf(t, projecttest.Random(seed)))
	}
	for _, p := range projects {
		generateOK(t, p)
		build := func(dir string) []*manifest.Object {
			data, err := exec.CommandContext(t.Context(), "kustomize", "build", filepath.Join(p.Root, "out", dir)).Output()
			objects, findings := parseManifests(dir, data)
			if err != nil || len(findings) > 0 {
				t.Fatalf("kustomize build %s: %v %v", dir, err, findings)
			}
			return objects
		}
		checked := outputOf(t, p)
		sameObjects(t, "argocd", build("argocd"), checked.Argo)
		for _, target := range checked.Targets {
			sameObjects(t, target.Dir, build(target.Dir), target.Objects)
			if checked.Model.Region(target.Region).Overlay.Name == target.Cluster {
				sameObjects(t, "overlay "+target.Region, build("overlays/"+target.Region), target.Objects)
			}
		}
		if base := build("base"); len(base) != 3 {
			t.Errorf("the base has %d objects", len(base))
		}
	}
}
