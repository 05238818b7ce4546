package install

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

const (
	agonesChartRepository = "https://agones.dev/chart/stable"
	// agonesRegistry is the chart's default for agones.image.registry.
	agonesRegistry = "us-docker.pkg.dev/agones-images/release"
)

// chart is the Agones chart as one cluster needs it.
type chart struct {
	RepoURL string `json:"repoURL"`
	Version string `json:"version"`
	// Values is YAML text, because only a string can pass through an ApplicationSet's template.
	Values string `json:"values"`
}

// chartValues are the values that fleetgen decides.
type chartValues struct {
	Agones struct {
		CloudProduct string `json:"cloudProduct,omitempty"`
		FeatureGates string `json:"featureGates,omitempty"`
		CRDs         struct {
			// CleanupOnDelete would add a pre-delete hook that deletes every Fleet.
			CleanupOnDelete bool `json:"cleanupOnDelete"`
		} `json:"crds"`
	} `json:"agones"`
	GameServers struct {
		// Namespaces stays empty. It only places SDK accounts and the like: the controllers watch every namespace.
		Namespaces           []string           `json:"namespaces"`
		MinPort              int32              `json:"minPort"`
		MaxPort              int32              `json:"maxPort"`
		AdditionalPortRanges map[string][]int32 `json:"additionalPortRanges,omitempty"`
	} `json:"gameservers"`
}

func chartFor(c *model.Cluster) chart {
	var v chartValues
	var gates []string
	for _, name := range slices.Sorted(maps.Keys(c.FeatureGates)) {
		gates = append(gates, fmt.Sprintf("%s=%t", name, c.FeatureGates[name]))
	}
	v.Agones.CloudProduct, v.Agones.FeatureGates = cmp.Or(c.CloudProduct, "generic"), strings.Join(gates, "&")
	servers := &v.GameServers
	servers.Namespaces, servers.AdditionalPortRanges = []string{}, map[string][]int32{}
	for name, ports := range c.PortRanges {
		if name == "default" {
			servers.MinPort, servers.MaxPort = ports.MinPort, ports.MaxPort
		} else {
			servers.AdditionalPortRanges[name] = []int32{ports.MinPort, ports.MaxPort}
		}
	}
	values := tree.Encode(v)
	addValues(values, c.InstallAgones.Values)
	requestCPU(values)
	mirrorChartImages(values, c.Mirrors)
	repository := cmp.Or(c.InstallAgones.RepoURL, agonesChartRepository)
	return chart{repository, agones.ChartVersion(c.Versions.Agones), string(values.YAML())}
}

// requestCPU gives a CPU request to each of Agones's pods for which the user names no CPU. The chart has none, and on
// a busy node its controller and webhooks then miss their probes and restart.
func requestCPU(values *tree.Node) {
	// With the chart's own PriorityClass, these requests would let Agones's pods preempt matches on a full node.
	if !values.Has("agones", "createPriorityClass") && values.Str("agones", "priorityClassName") == "" {
		if n := values.Default("false", "agones", "createPriorityClass"); n != nil {
			n.Kind = tree.Bool
		}
	}
	// The chart's schema refuses a class that has a name and is not created, and the name has a default.
	if values.Str("agones", "createPriorityClass") == "false" {
		values.Default("", "agones", "priorityClassName")
	}
	requests := [][2]string{{"controller", "200m"}, {"extensions", "100m"}, {"allocator", "100m"}, {"ping", "10m"}}
	for _, pod := range requests {
		if !values.Has("agones", pod[0], "resources", "limits", "cpu") { // A limit alone is also the request.
			values.Default(pod[1], "agones", pod[0], "resources", "requests", "cpu")
		}
	}
}

// mirrorChartImages has the chart pull through a mirror, if one covers its registry.
func mirrorChartImages(values *tree.Node, mirrors model.Mirrors) {
	path := tree.Path{"agones", "image", "registry"}
	registry := cmp.Or(values.Str(path...), agonesRegistry)
	if mirrored := strings.TrimSuffix(mirrors.Apply(registry+"/"), "/"); mirrored != registry {
		if value := values.Default("", path...); value != nil {
			value.Text = mirrored
		}
	}
}

// addValues adds the user's values by sorted key, replacing none. A null has removed an inherited value.
func addValues(to, from *tree.Node) {
	for _, key := range slices.Sorted(slices.Values(from.Keys())) {
		value, present := from.Get(key), to.Get(key)
		switch {
		case value.Kind == tree.Map && present == nil:
			addValues(to.Add(&tree.Node{Kind: tree.Map, Key: key}), value)
		case value.Kind == tree.Map && present.Kind == tree.Map:
			addValues(present, value)
		case value.Kind != tree.Null && present == nil:
			to.Add(value.Clone())
		}
	}
}
