package manifest

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"fleetgen/pkg/gen/internal/tree"
)

// Chart holds the values of the Agones chart that change what a cluster accepts, or what a server costs.
type Chart struct {
	// ListMaxItems is the largest capacity of a server's list. Zero means the chart's default.
	ListMaxItems int64
	// SDK is the resources of the SDK sidecar. Nil means the chart's default.
	SDK *corev1.ResourceRequirements
}

// ReadChart picks those values out of all that are given to the chart. It passes over any that do not parse.
func ReadChart(values *tree.Node) Chart {
	var chart Chart
	chart.ListMaxItems, _ = strconv.ParseInt(values.Str("gameservers", "lists", "maxItems"), 10, 64)
	sdk := values.Get("agones", "image", "sdk")
	if sdk == nil {
		return chart
	}
	resources := chart.SDKResources()
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		for suffix, list := range map[string]corev1.ResourceList{"Request": resources.Requests, "Limit": resources.Limits} {
			quantity, err := resource.ParseQuantity(sdk.Str(string(name) + suffix))
			switch {
			case err != nil:
			case quantity.IsZero(): // Agones then states nothing
				delete(list, name)
			default:
				list[name] = quantity
			}
		}
	}
	chart.SDK = resources
	return chart
}

// SDKResources returns the requests and limits that Agones gives to the SDK sidecar.
func (c Chart) SDKResources() *corev1.ResourceRequirements {
	if c.SDK != nil {
		return c.SDK
	}
	return &corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("30m")}, Limits: corev1.ResourceList{},
	}
}
