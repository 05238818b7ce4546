package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

const (
	agonesChartRepository = "https://agones.dev/chart/stable"
	// agonesRegistry is the chart's default for agones.image.registry.
	agonesRegistry = "us-docker.pkg.dev/agones-images/release"
)

var ruleInstall = diag.Rule{
	ID: "install-agones", Severity: diag.Error,
	Purpose: "The Agones chart that fleetgen installs on a server can be applied, " +
		"and is what every region on that server was checked against.",
	Remedy: "give every cluster on this server the same versions.agones, featureGates, portRanges, " +
		"cloudProduct and installAgones",
}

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
	for _, name := range sortedKeys(c.FeatureGates) {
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
	for _, pod := range [][2]string{{"controller", "200m"}, {"extensions", "100m"}, {"allocator", "100m"}, {"ping", "10m"}} {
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

// reservedValues are the chart's values that the user may not set, each with what to do.
func reservedValues() map[string]string {
	const renames = "remove it; the overlays and the ignore rules rely on the chart's own names"
	return map[string]string{
		"agones.cloudProduct":              "set cloudProduct on the cluster",
		"agones.featureGates":              "set featureGates on the cluster",
		"agones.crds.cleanupOnDelete":      "remove it; the hook that it adds deletes every Fleet",
		"agones.serviceaccount.sdk.name":   renames,
		"nameOverride":                     renames,
		"fullnameOverride":                 renames,
		"gameservers.namespaces":           "remove it; the overlays hold the SDK accounts",
		"gameservers.minPort":              "set portRanges.default on the cluster",
		"gameservers.maxPort":              "set portRanges.default on the cluster",
		"gameservers.additionalPortRanges": "set portRanges on the cluster",
	}
}

func (c *cluster) checkInstall() {
	own := c.Cluster
	if own.InstallAgones.On() {
		c.checkChart()
	} else if !own.ChartOwnsSDKAccount {
		return
	}
	first := c.installerOf(own.Server)
	switch {
	case first == nil:
	case own.ChartOwnsSDKAccount:
		c.advise(ruleInstall, own.Source.Get("chartOwnsSdkAccount"),
			"the chart that fleetgen installs has no game namespace, so nothing would make the SDK account",
			"remove chartOwnsSdkAccount, or install Agones another way")
	case first != own && chartFor(first) != chartFor(own):
		c.report(ruleInstall, own.Source.Get("server"),
			first.Application+" installs Agones on this server with other settings")
	}
}

func (c *cluster) checkChart() {
	values := c.Cluster.InstallAgones.Values
	for path, remedy := range reservedValues() {
		switch n, rest := values.Nearest(tree.ParsePath(path)); {
		case n == nil, n.Kind == tree.Null, n.Kind == tree.Invalid:
		case len(rest) == 0:
			c.advise(ruleInstall, n, "fleetgen decides this value of the chart", remedy)
		case n.Kind != tree.Map:
			c.advise(ruleInstall, n, "the chart wants a struct here", "write a struct")
		}
	}
	c.checkChartValues()
	if agones.ChartVersion(c.Cluster.Versions.Agones) == "1.60.0" && values.Str("agones", "crds", "install") != "false" {
		c.advise(ruleInstall, c.Cluster.Source.Get("versions", "agones"), "Argo CD cannot apply the CRDs of Agones 1.60.0",
			`use "1.59", or install the CRDs yourself and set installAgones.values.agones.crds.install to false`)
	}
}
