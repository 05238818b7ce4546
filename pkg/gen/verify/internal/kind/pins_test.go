package kind

import (
	"fmt"
	"regexp"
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
