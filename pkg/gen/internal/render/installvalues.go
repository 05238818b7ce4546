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
	for _, key := range []string{"tlsCert", "tlsKey", "clientCAs"} {
		n := given("agones", "allocator", key)
		if n != nil && (n.Text != "" || len(n.Kids) > 0) && generates(values, "allocator", "generateTLS") {
			harmless := ruleInstall
			harmless.Severity = diag.Warning
			c.advise(harmless, n, "the chart ignores this while it generates the allocator's certificate",
				"set agones.allocator.generateTLS to false, and give tlsCert and tlsKey")
		}
	}
}

// generates reads one of the chart's switches for making a certificate. They are all on by default.
func generates(values *tree.Node, component, key string) bool {
	return values.Str("agones", component, key) != "false"
}
