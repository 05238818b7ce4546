//go:build containers

package kind

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// TestChartFitsOneNode renders the chart in CONTROLLERS_DIR. `make test-containers` runs it.
func TestChartFitsOneNode(t *testing.T) {
	chart := os.Getenv("CONTROLLERS_DIR") + "/chart"
	values, err := chartValues(manifest.Platform{
		FeatureGates: map[string]bool{"PlayerTracking": true},
		PortRanges: map[string]manifest.PortRange{
			"default": {MinPort: 7100, MaxPort: 7200}, "voice": {MinPort: 9000, MaxPort: 9100},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	helm := exec.Command("helm", "template", "agones", chart, "--namespace", Namespace, "--no-hooks", "--values", "-")
	helm.Stdin, helm.Stderr = bytes.NewReader(values), os.Stderr
	rendered, err := helm.Output()
	if err != nil {
		t.Fatal(err)
	}
	nodes, err := tree.ParseYAML("chart", rendered)
	if err != nil {
		t.Fatal(err)
	}
	var deployments, others []string
	for _, node := range nodes {
		o := manifest.FromNode(node)
		text := string(node.JSON())
		if o.Kind != "Deployment" {
			others = append(others, o.String())
			if o.Namespace != "" && o.Namespace != Namespace && o.Namespace != "kube-system" ||
				node.Str("spec", "type") == "LoadBalancer" {
				t.Errorf("%s in namespace %q does not belong on the test cluster", o, o.Namespace)
			}
			continue
		}
		deployments = append(deployments, o.Name)
		if node.Str("spec", "replicas") != "1" || strings.Contains(text, "ephemeral-storage") ||
			!strings.Contains(text, "PlayerTracking=true") {
			t.Errorf("%s is %s", o, text)
		}
		for _, setting := range []string{`"7100"`, `"7200"`, `voice\":[9000,9100]`} {
			if o.Name == "agones-controller" && !strings.Contains(text, setting) {
				t.Errorf("the controller lacks %s", setting)
			}
		}
	}
	slices.Sort(deployments)
	if !slices.Equal(deployments, []string{"agones-controller", "agones-extensions"}) {
		t.Errorf("the Deployments are %v", deployments)
	}
	for _, needed := range []string{"ClusterRole/agones-sdk", "APIService/v1.allocation.agones.dev"} {
		if !slices.Contains(others, needed) {
			t.Errorf("there is no %s", needed)
		}
	}
}
