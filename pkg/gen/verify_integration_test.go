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

func TestVerifyReachesAnOverlayThatNoClusterSyncs(t *testing.T) {
	root := t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.CopyFS(root, os.DirFS("../../testdata/example")))
	check(os.WriteFile(filepath.Join(root, "regions", "own.cue"), []byte(`package regions

regions: own: clusters: {
	a: {server: "https://a.example.com", fleets: lobby: replicas: 3, chartOwnsSdkAccount: true}
	b: {server: "https://b.example.com", fleets: lobby: replicas: 4}
}
`), 0o600))
	p, err := Open(root)
	check(err)
	result, err := p.Generate(t.Context(), GenerateOptions{})
	if check(err); result.Findings.HasErrors() {
		t.Fatalf("%+v", result.Findings)
	}
	server := apiservertest.Start(t)

	report, err := p.verifyOn(t.Context(), server)
	check(err)
	var scopes []string
	for _, step := range report.Steps {
		if scopes = append(scopes, step.Scope); step.Failure != nil {
			t.Errorf("%s: %s: %s", step.Scope, step.Name, step.Failure.Error)
		}
	}
	want := "apiserver eu-west/main own/a own/b staging/main us-east/blue us-east/green own out/argocd apiserver"
	if got := strings.Join(slices.Compact(scopes), " "); got != want {
		t.Errorf("tested %s, want %s", got, want)
	}

	file := filepath.Join(root, "out", "overlays", "own", "fleet-lobby.yaml")
	data, err := os.ReadFile(file)
	check(err)
	check(os.WriteFile(file, []byte(strings.Replace(string(data), "replicas: 2", "replicas: -2", 1)), 0o600))
	report, err = p.verifyOn(t.Context(), server)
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
	report, err := p.verifyOn(t.Context(), apiservertest.Start(t))
	if err != nil || len(report.Steps) == 0 {
		t.Fatal(err)
	}
	for _, step := range report.Steps {
		if step.Failure != nil {
			t.Errorf("%s: %s: %.300s", step.Scope, step.Name, step.Failure.Error)
		}
	}
}
