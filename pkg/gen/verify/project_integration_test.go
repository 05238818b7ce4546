//go:build integration

package verify

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/cluster/apiserver"
	"fleetgen/pkg/gen/internal/testing/apiservertest"
	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

func TestVerifyReachesEveryClusterOfARegion(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	p := gentest.ExampleWith(t, "own.cue", `regions: own: clusters: {
	a: {server: "https://a.example.com", fleets: lobby: replicas: 3, chartOwnsSdkAccount: true}
	b: {server: "https://b.example.com", fleets: lobby: replicas: 4}
}`)
	gentest.Generate(t, p)
	server := apiservertest.Start(t)

	var scopes []string
	for _, step := range verifyOK(t, p, server).Steps {
		scopes = append(scopes, step.Scope)
	}
	want := "apiserver eu-west/main own/a own/b staging/main us-east/blue us-east/green out/argocd apiserver"
	if got := strings.Join(slices.Compact(scopes), " "); got != want {
		t.Errorf("tested %s, want %s", got, want)
	}

	file := filepath.Join(p.Root, "out", "overlays", "own", "fleet-lobby.yaml")
	data, err := os.ReadFile(file)
	check(err)
	check(os.WriteFile(file, []byte(strings.Replace(string(data), "replicas: 3", "replicas: -2", 1)), 0o600))
	report, err := Run(t.Context(), p, offline(t, APIServer))
	check(err)
	if f := report.Findings; len(f) != 1 || f[0].File != "out/overlays/own/fleet-lobby.yaml" ||
		f[0].Path != "spec.replicas" {
		t.Errorf("got %+v", f)
	}
}

func TestVerifyAppliesAsTheApplicationWould(t *testing.T) {
	// The object is too large for a client-side apply.
	p := gentest.ExampleWith(t, "z.cue", `project: argocd: syncOptions: ["ServerSideApply=true"]
objects: maps: {apiVersion: "v1", kind: "ConfigMap", data: big: "`+strings.Repeat("x", 300<<10)+`"}`)
	gentest.Generate(t, p)
	verifyOK(t, p, apiservertest.Start(t))
}

// verifyOK requires that there are steps and that each passes.
func verifyOK(t *testing.T, p *gen.Project, server *apiserver.Server) Report {
	t.Helper()
	m, _, err := p.LoadValid()
	plan, findings, err := readDeployment(p, must(m, err), nil)
	if err != nil || len(findings) > 0 || len(plan.Targets) == 0 {
		t.Fatalf("there is nothing to test: %v, %v", findings, err)
	}
	report := runOnServer(t.Context(), server, plan)
	for _, step := range report.Steps {
		if step.Failure != nil {
			t.Errorf("%s: %s: %.600s", step.Scope, step.Name, step.Failure.Error)
		}
	}
	return report
}

func TestAPIServerTakesRandomProjects(t *testing.T) {
	server := apiservertest.Start(t)
	for seed := range uint64(10) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			verifyOK(t, gentest.Generated(t, projecttest.Random(seed)), server)
		})
	}
}
