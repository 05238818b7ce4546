package render

import (
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/tree"
)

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
			c.advise(ruleInstall, n, "the chart has this value from Agones 1.52", "remove it, or upgrade Agones")
		} else if n.Kind != tree.Int || most < agones.DefaultCapacity {
			c.advise(ruleInstall, n, "a cluster refuses the chart's CRDs unless a list's default capacity of 1000 fits",
				"use a whole number, 1000 or more")
		}
	}
	for _, key := range []string{"cpuRequest", "cpuLimit", "memoryRequest", "memoryLimit"} {
		n := given("agones", "image", "sdk", key)
		if _, err := resource.ParseQuantity(n.Str()); n != nil && err != nil {
			c.advise(ruleInstall, n, "Agones does not start unless this is a quantity", `write it like "50m" or "64Mi"`)
		}
	}
	c.checkChartKeys()
}

// checkChartKeys keeps private keys out of git. It also keeps the chart from installing the sample key that it ships,
// which it does where it neither generates a key nor leaves the Secret to someone else.
func (c *cluster) checkChartKeys() {
	values := c.Cluster.InstallAgones.Values
	remedies := map[string]string{
		"allocator": "remove tlsKey and generateTLS, set agones.allocator.disableSecretCreation to true, and have " +
			"cert-manager or your secret store make the Secrets allocator-tls and allocator-client-ca in agones-system",
		"controller": "remove tlsKey and generateTLS, so that the chart makes a key on the cluster",
	}
	remedies["extensions"] = remedies["controller"]
	for _, component := range sortedKeys(remedies) {
		own := values.Get("agones", component)
		elsewhere := own.Str("disableSecretCreation") == "true" || own.Str("disableSecret") == "true"
		switch {
		case own.Str("tlsKey") != "":
			c.advise(ruleInstall, own.Get("tlsKey"), "this private key would be in out/ and in the plan", remedies[component])
		case component != "extensions" && !generates(values, component, "generateTLS") && !elsewhere:
			c.advise(ruleInstall, own.Get("generateTLS"),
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
			c.advise(harmless, n, "the chart ignores this", "remove it, and put the certificate in the allocator's Secret")
		}
	}
}

// generates reads one of the chart's switches for making a certificate. They are all on by default.
func generates(values *tree.Node, component, key string) bool {
	return values.Str("agones", component, key) != "false"
}
