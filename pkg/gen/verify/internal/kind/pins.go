package kind

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
)

const (
	chartRepo = "https://agones.dev/chart/stable"
	// Namespace is where Agones is installed.
	Namespace = "agones-system"
)

// node is a node image, with the oldest 0.x release of kind that is known to run it.
type node struct {
	image string
	kind  int
}

// nodeFor returns the image that a release of kind has as its default
// (pkg/apis/config/defaults/image.go at that tag), so that image and release were made for each other.
func nodeFor(kubernetesVersion string) (node, bool) {
	minor, _ := agones.Minor(kubernetesVersion)
	n, ok := map[int]node{
		30: {"kindest/node:v1.30.0@sha256:047357ac0cfea04663786a612ba1eaba9702bef25227a794b52890dd8bcd692e", 23},
		31: {"kindest/node:v1.31.2@sha256:18fbefc20a7113353c7b75b5c869d7145a6abd6269154825872dc59c1329912e", 25},
		32: {"kindest/node:v1.32.2@sha256:f226345927d7e348497136874b6d207e0b32cc52154ad8323129352923a3142f", 27},
		33: {"kindest/node:v1.33.1@sha256:050072256b9a903bd914c0b2866828150cb229cea0efe5892e2b644d5dd3b34f", 29},
		34: {"kindest/node:v1.34.0@sha256:7416a61b42b1662ca6ca89f02028ac133a309a2a30ba309614e8ec94d976dc5a", 30},
		35: {"kindest/node:v1.35.0@sha256:452d707d4862f52530247495d180205e029056831160e22870e37e3f6c1ac31f", 31},
		36: {"kindest/node:v1.36.1@sha256:3489c7674813ba5d8b1a9977baea8a6e553784dab7b84759d1014dbd78f7ebd5", 32},
	}[minor]
	return n, ok
}

// chartValues fit Agones on one small node, with the platform's gates and port ranges.
func chartValues(platform manifest.Platform) ([]byte, error) {
	type values = map[string]any
	var gates []string
	for _, name := range slices.Sorted(maps.Keys(platform.FeatureGates)) {
		gates = append(gates, fmt.Sprintf("%s=%t", name, platform.FeatureGates[name]))
	}
	// Any resources at all replace the chart's request for 10 GB of ephemeral storage.
	small := values{
		"replicas": 1, "persistentLogs": false, "resources": values{"requests": values{"cpu": "50m", "memory": "128Mi"}},
	}
	// The overlays bring their own SDK accounts, so the chart gets no game namespace.
	ranges := values{}
	gameservers := values{"namespaces": []string{}, "additionalPortRanges": ranges}
	if most := platform.Chart.ListMaxItems; most > 0 {
		gameservers["lists"] = values{"maxItems": most}
	}
	for name, r := range platform.PortRanges {
		if name == "default" {
			gameservers["minPort"], gameservers["maxPort"] = r.MinPort, r.MaxPort
		} else {
			ranges[name] = []int32{r.MinPort, r.MaxPort}
		}
	}
	return yaml.Marshal(values{
		"agones": values{
			"cloudProduct": "generic", "featureGates": strings.Join(gates, "&"),
			"controller": small, "extensions": small,
			// kind has no load balancers, and allocation goes through the Kubernetes API.
			"allocator": values{"install": false}, "ping": values{"install": false},
		},
		"gameservers": gameservers,
	})
}
