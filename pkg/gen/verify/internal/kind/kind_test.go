package kind

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
)

func TestEverySupportedKubernetesHasAPinnedNode(t *testing.T) {
	for minor := agones.OldestMinor; minor <= agones.NewestMinor; minor++ {
		versions, _ := agones.SupportedKubernetes(fmt.Sprint("1.", minor))
		for _, version := range versions {
			if node, _ := nodeFor(version); !regexp.MustCompile(`^kindest/node:v` + version +
				`\.\d+@sha256:[0-9a-f]{64}$`).MatchString(node.image) {
				t.Errorf("Kubernetes %s has the image %q", version, node.image)
			}
		}
	}
}

func TestChartValuesCarryThePlatform(t *testing.T) {
	got, err := chartValues(manifest.Platform{
		Chart:        manifest.Chart{ListMaxItems: 5000},
		FeatureGates: map[string]bool{"PlayerTracking": true, "CountsAndLists": false},
		PortRanges: map[string]manifest.PortRange{
			"default": {MinPort: 7100, MaxPort: 7200}, "voice": {MinPort: 9000, MaxPort: 9100},
		},
	})
	for _, want := range []string{
		`featureGates: CountsAndLists=false&PlayerTracking=true\n`, `maxItems: 5000\n`,
		`minPort: 7100\n`, `maxPort: 7200\n`, `voice:\s+- 9000\s+- 9100\n`, `namespaces: \[\]\n`,
	} {
		if err != nil || !regexp.MustCompile(want).Match(got) {
			t.Errorf("%v: no %s in\n%s", err, want, got)
		}
	}
}

func TestComplaintKeepsKindsReason(t *testing.T) {
	const failed = "Creating cluster\nERROR: failed to create cluster: " +
		`command "docker exec --privileged node kubeadm init --v=6" failed with error: exit status 1` + "\n"
	const short = "ERROR: failed to create cluster: docker exec failed with error: exit status 1"
	for output, want := range map[string]string{
		failed: short,
		failed + "Command Output: I0101 loading\nerror execution phase wait: timed out\nmain.go:1\n": short +
			": error execution phase wait: timed out",
		failed + "\nCommand Output: out of inodes\n\nStack Trace:\nerrors.WithStack\n": short + ": out of inodes",
		"first\nlast\n": "last",
	} {
		if got := complaint([]byte(output)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestHelmIsToldWhereTheChartIs(t *testing.T) {
	t.Setenv("PATH", t.TempDir()) // no helm runs, but its command line is recorded
	folder := t.TempDir()
	for chart, want := range map[string]string{
		folder:                              folder + " --namespace",
		"https://example.com/agones.tgz":    "https://example.com/agones.tgz --namespace",
		"oci://example.com/charts/agones":   "oci://example.com/charts/agones --version 1.59.0 ",
		"https://me:hunter2@example.com/up": "agones --repo https://example.com/up --version 1.59.0 ",
	} {
		tools, _ := Preflight(t.Context(), nil, nil, "", chart)
		cluster := Cluster{Dir: folder, tools: tools}
		cluster.platform.Versions.Agones = "1.59"
		_ = cluster.InstallAgones(t.Context())
		if got := cluster.Output(); !strings.HasPrefix(got, "$ helm install agones "+want) {
			t.Errorf("--chart %s ran %s", chart, got)
		}
	}
}
