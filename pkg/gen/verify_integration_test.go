//go:build integration

package gen

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen/gate"
	"fleetgen/pkg/gen/internal/apiserver"
	"fleetgen/pkg/gen/internal/apiserver/apiservertest"
	"fleetgen/pkg/gen/internal/verify"
)

// verifyOn tests a generated project as the apiserver backend does, on a server from
// apiservertest.Start. It leaves the server as it found it, so one serves many projects in turn.
func (p *Project) verifyOn(ctx context.Context, server *apiserver.Server) (gate.Report, error) {
	return p.verifyWith(nil, func(plan verify.Plan, _ string) gate.Report { return verify.RunOn(ctx, server, plan) })
}

// verifyOK requires that there are steps and that each passes.
func verifyOK(t *testing.T, p *Project, server *apiserver.Server) gate.Report {
	t.Helper()
	report, err := p.verifyOn(t.Context(), server)
	if err != nil || len(report.Steps) == 0 {
		t.Fatalf("no step ran: %v", err)
	}
	for _, step := range report.Steps {
		if step.Failure != nil {
			t.Errorf("%s: %s: %.600s", step.Scope, step.Name, step.Failure.Error)
		}
	}
	return report
}

func TestVerifyReachesAnOverlayThatNoClusterSyncs(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	p := exampleWith(t, "own.cue", `regions: own: clusters: {
	a: {server: "https://a.example.com", fleets: lobby: replicas: 3, chartOwnsSdkAccount: true}
	b: {server: "https://b.example.com", fleets: lobby: replicas: 4}
}`)
	generateOK(t, p)
	server := apiservertest.Start(t)

	var scopes []string
	for _, step := range verifyOK(t, p, server).Steps {
		scopes = append(scopes, step.Scope)
	}
	want := "apiserver eu-west/main own/a own/b staging/main us-east/blue us-east/green own out/argocd apiserver"
	if got := strings.Join(slices.Compact(scopes), " "); got != want {
		t.Errorf("tested %s, want %s", got, want)
	}

	file := filepath.Join(p.Root, "out", "overlays", "own", "fleet-lobby.yaml")
	data, err := os.ReadFile(file)
	check(err)
	check(os.WriteFile(file, []byte(strings.Replace(string(data), "replicas: 2", "replicas: -2", 1)), 0o600))
	report, err := p.verifyOn(t.Context(), server)
	check(err)
	if f := report.Findings; len(f) != 1 || f[0].File != "out/overlays/own/fleet-lobby.yaml" || f[0].Path != "spec.replicas" {
		t.Errorf("got %+v", f)
	}
}

func TestVerifyAppliesAsTheApplicationWould(t *testing.T) {
	// The object is too large for a client-side apply.
	p := exampleWith(t, "z.cue", `project: argocd: syncOptions: ["ServerSideApply=true"]
objects: maps: {apiVersion: "v1", kind: "ConfigMap", data: big: "`+strings.Repeat("x", 300<<10)+`"}`)
	generateOK(t, p)
	verifyOK(t, p, apiservertest.Start(t))
}
