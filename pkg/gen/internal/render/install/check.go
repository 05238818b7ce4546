package install

import (
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/tree"
)

var ruleInstall = diag.Rule{
	ID: "install-agones", Severity: diag.Error,
	Purpose: "The Agones chart that fleetgen installs on a server can be applied, " +
		"and is what every region on that server was checked against.",
	Remedy: "give every cluster on this server the same versions.agones, featureGates, portRanges, " +
		"cloudProduct and installAgones",
}

// cluster checks one cluster's settings.
type cluster struct{ *folder.Folder }

// Rules lists what this package reports.
func Rules() []diag.Rule { return []diag.Rule{ruleInstall} }

// Check reports to the folder what is wrong with the way that its cluster installs Agones.
func Check(f *folder.Folder) {
	c := &cluster{f}
	own := c.Cluster
	if own.InstallAgones.On() {
		c.checkChart()
	} else if !own.ChartOwnsSDKAccount {
		return
	}
	first := c.Project.InstallerOf(own.Server)
	switch {
	case first == nil:
	case own.ChartOwnsSDKAccount:
		c.Advise(ruleInstall, own.Source.Get("chartOwnsSdkAccount"),
			"the chart that fleetgen installs has no game namespace, so nothing would make the SDK account",
			"remove chartOwnsSdkAccount, or install Agones another way")
	case first != own && chartFor(first) != chartFor(own):
		c.Report(ruleInstall, own.Source.Get("server"),
			first.Application+" installs Agones on this server with other settings")
	}
}

func (c *cluster) checkChart() {
	values := c.Cluster.InstallAgones.Values
	for path, remedy := range reservedValues() {
		switch n, rest := values.Nearest(tree.ParsePath(path)); {
		case n == nil, n.Kind == tree.Null, n.Kind == tree.Invalid:
		case len(rest) == 0:
			c.Advise(ruleInstall, n, "fleetgen decides this value of the chart", remedy)
		case n.Kind != tree.Map:
			c.Advise(ruleInstall, n, "the chart wants a struct here", "write a struct")
		}
	}
	c.checkChartValues()
	if agones.ChartVersion(c.Cluster.Versions.Agones) == "1.60.0" && values.Str("agones", "crds", "install") != "false" {
		c.Advise(ruleInstall, c.Cluster.Source.Get("versions", "agones"), "Argo CD cannot apply the CRDs of Agones 1.60.0",
			`use "1.59", or install the CRDs yourself and set installAgones.values.agones.crds.install to false`)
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

// checkChartValues reports the values of the chart that fleetgen reads, where the chart would refuse or ignore them.
func (c *cluster) checkChartValues() {
	values := c.Cluster.InstallAgones.Values
	given := func(path ...string) *tree.Node {
		if n := values.Get(path...); values.Has(path...) && n.Valid() {
			return n
		}
		return nil
	}
	if n := given("gameservers", "lists", "maxItems"); n != nil {
		most, _ := strconv.Atoi(n.Text)
		if minor, _ := agones.Minor(c.Cluster.Versions.Agones); minor < 52 {
			c.Advise(ruleInstall, n, "the chart has this value from Agones 1.52", "remove it, or upgrade Agones")
		} else if n.Kind != tree.Int || most < agones.DefaultCapacity {
			c.Advise(ruleInstall, n, "a cluster refuses the chart's CRDs unless a list's default capacity of 1000 fits",
				"use a whole number, 1000 or more")
		}
	}
	for _, key := range []string{"cpuRequest", "cpuLimit", "memoryRequest", "memoryLimit"} {
		n := given("agones", "image", "sdk", key)
		if _, err := resource.ParseQuantity(n.Str()); n != nil && err != nil {
			c.Advise(ruleInstall, n, "Agones does not start unless this is a quantity", `write it like "50m" or "64Mi"`)
		}
	}
	c.checkChartKeys()
}

// checkChartKeys keeps private keys out of git, and keeps the chart's sample key off the cluster. The chart installs
// the sample key unless the values say to generate a key or to leave the Secret to someone else.
func (c *cluster) checkChartKeys() {
	values := c.Cluster.InstallAgones.Values
	remedies := map[string]string{
		"allocator": "remove tlsKey and generateTLS, set agones.allocator.disableSecretCreation to true, and have " +
			"cert-manager or your secret store make the Secrets allocator-tls and allocator-client-ca in agones-system",
		"controller": "remove tlsKey and generateTLS, so that the chart makes a key on the cluster",
	}
	remedies["extensions"] = remedies["controller"]
	for _, component := range slices.Sorted(maps.Keys(remedies)) {
		own := values.Get("agones", component)
		elsewhere := own.Str("disableSecretCreation") == "true" || own.Str("disableSecret") == "true"
		switch {
		case own.Str("tlsKey") != "":
			c.Advise(ruleInstall, own.Get("tlsKey"), "this private key would be in out/ and in the plan", remedies[component])
		case component != "extensions" && !generates(values, component, "generateTLS") && !elsewhere:
			c.Advise(ruleInstall, own.Get("generateTLS"),
				"the chart would then install its own sample key, which is public", remedies[component])
		}
	}
	for _, key := range []string{"tlsCert", "clientCAs"} {
		allocator := values.Get("agones", "allocator")
		n := allocator.Get(key)
		used := !generates(values, "allocator", "generateTLS") && allocator.Str("disableSecretCreation") != "true"
		if (n.Str() != "" || len(n.Children()) > 0) && !used {
			harmless := ruleInstall
			harmless.Severity = diag.Warning
			c.Advise(harmless, n, "the chart ignores this", "remove it, and put the certificate in the allocator's Secret")
		}
	}
}

// generates reads one of the chart's switches for making a certificate. They are all on by default.
func generates(values *tree.Node, component, key string) bool {
	return values.Str("agones", component, key) != "false"
}
