//go:build integration

package disruption_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/deployed/disruption"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/testing/apiservertest"
)

// kubectl stands in for Argo CD, which syncs with kubectl's own apply code.
func TestHandoverKeepsTheCount(t *testing.T) {
	server := apiservertest.Start(t, "Fleet", "Rollout")
	shell := func(t *testing.T, line, stdin string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
		cmd.Env = append(os.Environ(), "KUBECONFIG="+server.Kubeconfig, "KUBECACHEDIR="+server.Dir,
			"PATH="+os.Getenv("KUBEBUILDER_ASSETS")+string(os.PathListSeparator)+os.Getenv("PATH"))
		cmd.Stdin = strings.NewReader(stdin)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
		return string(out)
	}
	shell(t, "kubectl create namespace games", "")

	const pod = `{metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: "i:1"}]}}`
	for _, kind := range []struct{ name, apiVersion, spec string }{
		{"Fleet", "agones.dev/v1", "template: {spec: {template: " + pod + "}}"},
		{"Deployment", "apps/v1", "selector: {matchLabels: {a: b}}, template: " + pod},
		{"Rollout", "argoproj.io/v1alpha1", "selector: {matchLabels: {a: b}}, template: " + pod},
	} {
		for serverSide, sync := range map[bool]string{
			false: "kubectl -n games apply -f -",
			true:  "kubectl -n games apply --server-side --force-conflicts --field-manager=argocd-controller -f -",
		} {
			for _, handedOver := range []bool{false, true} {
				name := fmt.Sprintf("ssa-%t-handover-%t", serverSide, handedOver)
				t.Run(kind.name+"/"+name, func(t *testing.T) {
					object := func(replicas string) string {
						return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {%s%s}}",
							kind.apiVersion, kind.name, name, replicas, kind.spec)
					}
					shell(t, sync, object("replicas: 5, "))
					if handedOver {
						command := disruption.HandoverCommand(manifest.Workload{Namespace: "games", Kind: kind.name, Name: name},
							strings.TrimSpace(shell(t, "kubectl config current-context", "")), serverSide)
						shell(t, command+" && "+command, "") // pasting it twice does no harm
					}
					shell(t, sync, object(""))
					count := shell(t, "kubectl -n games get -o jsonpath={.spec.replicas} "+kind.name+"/"+name, "")
					if (count == "5") != handedOver {
						t.Errorf("replicas is %q", count)
					}
				})
			}
		}
	}
}
