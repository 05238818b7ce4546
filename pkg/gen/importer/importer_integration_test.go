//go:build integration

package importer

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/apiservertest"
)

func TestImportGivesAgonesVerdictOnPublicManifests(t *testing.T) {
	dir := os.Getenv("UPSTREAM_MANIFESTS")
	if dir == "" {
		t.Skip("UPSTREAM_MANIFESTS is not set")
	}
	table, err := os.ReadFile(filepath.Join(dir, "SOURCES.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		name, _, _ := strings.Cut(row, "\t")
		t.Run(name, func(t *testing.T) {
			source, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				t.Fatal(err)
			}
			options := importOptions(t.TempDir(), "eu", string(source))
			if strings.Contains(row, "\taccept\t") {
				_, generated := mustImport(t, options)
				wantSameTemplates(t, string(source), generated)
			} else if result, err := Run(t.Context(), options); err != nil || !result.Findings.HasErrors() {
				t.Errorf("Agones refuses it, but import gave %+v, %v", result, err)
			}
		})
	}
}

func TestStockCUEAcceptsWhatImportWrites(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"services", "odd-fleets", "dump"} {
		mustImport(t, importOptions(dir, "from-"+name, importFixture(t, name+".yaml")))
	}
	for _, args := range [][]string{{"vet", "-c", "./regions"}, {"fmt", "--check", "./regions"}} {
		cmd := exec.CommandContext(t.Context(), "cue", args...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("cue %s: %v\n%s", args[0], err, out)
		}
	}
}

// The server adds its own defaults to what is dumped, and judges what the next apply changes.
func TestApplyingAnImportedDumpChangesNoLiveSpec(t *testing.T) {
	server := apiservertest.Start(t, "Fleet", "FleetAutoscaler")
	kubectl := func(stdin string, args ...string) string {
		t.Helper()
		flags := []string{"--kubeconfig", server.Kubeconfig, "--cache-dir", server.Dir, "-n", "game"}
		cmd := exec.CommandContext(t.Context(), "kubectl", append(flags, args...)...)
		var stderr strings.Builder
		cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("kubectl %s: %v\n%s", args[0], err, &stderr)
		}
		return string(out)
	}
	const kinds = "fleets,fleetautoscalers,deployments,services,hpa"
	specs := func() string {
		return kubectl("", "get", kinds, "-o", `jsonpath={range .items[*]}{.spec}{"\n"}{end}`)
	}
	kubectl("", "create", "namespace", "game")
	// Agones's webhook, which does not run here, fills in the strategy.
	strategy := "  scheduling: Packed\n" +
		"  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}\n"
	kubectl(strings.ReplaceAll(importFixture(t, "helm/r0000.yaml"), "  scheduling: Packed\n", strategy),
		"apply", "-f", "-")
	kubectl("", "scale", "fleet/fleet-00", "--replicas=17")
	before := specs()

	dir := t.TempDir()
	options := importOptions(dir, "eu", kubectl("", "get", kinds, "-o", "yaml", "--show-managed-fields"))
	options.Namespace = ""
	_, generated := mustImport(t, options)
	kubectl(string(manifest.NewFile("", generated...).Data), "apply", "-f", "-")
	if after := specs(); after != before {
		t.Errorf("the live specs changed from\n%s\nto\n%s", before, after)
	}
	for _, noise := range []string{"clusterIP", "terminationMessage", "dnsPolicy", "last-applied", "pod:", "spec:"} {
		if written := importedFile(t, dir, "services.cue"); strings.Contains(written, noise) {
			t.Errorf("services.cue has %s:\n%s", noise, written)
		}
	}
}
