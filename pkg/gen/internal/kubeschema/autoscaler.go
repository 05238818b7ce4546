package kubeschema

import (
	"slices"
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"fleetgen/pkg/gen/internal/tree"
)

func autoscalerRows(t tables) {
	spec, everything := tags{"spec": required}, tags{"*": required}
	target := tags{"kind": "required,format=segment", "name": "required,format=segment"}
	const size = "required,min=1"
	row[autoscalingv1.HorizontalPodAutoscaler](t, spec)
	row[autoscalingv1.HorizontalPodAutoscalerSpec](t, tags{
		"scaleTargetRef": required, "minReplicas": "min=1", "maxReplicas": size, "targetCPUUtilizationPercentage": "min=1",
	})
	row[autoscalingv1.CrossVersionObjectReference](t, target)
	row[autoscalingv2.HorizontalPodAutoscaler](t, spec)
	row[autoscalingv2.HorizontalPodAutoscalerSpec](t,
		tags{"scaleTargetRef": required, "minReplicas": "min=1", "maxReplicas": size})
	row[autoscalingv2.CrossVersionObjectReference](t, target)

	row[autoscalingv2.MetricSpec](t, tags{
		"type": required, "resource": "choice", "containerResource": "choice", "pods": "choice", "object": "choice",
		"external": "choice",
	}, metricSource)
	perPod := []CrossFieldRule{metricTarget("averageUtilization", "averageValue"),
		oneTarget("averageValue", "averageUtilization")}
	row[autoscalingv2.ResourceMetricSource](t, everything, perPod...)
	row[autoscalingv2.ContainerResourceMetricSource](t,
		tags{"*": required, "name": "format=resource", "container": "format=label"}, perPod...)
	row[autoscalingv2.PodsMetricSource](t, everything, metricTarget("averageValue"))
	row[autoscalingv2.ObjectMetricSource](t, everything, metricTarget("value", "averageValue"), describedVersion)
	row[autoscalingv2.ExternalMetricSource](t, everything, metricTarget("value", "averageValue"),
		oneTarget("value", "averageValue"))
	row[autoscalingv2.MetricIdentifier](t, tags{"name": "required,format=segment"})
	row[autoscalingv2.MetricTarget](t, tags{"type": required, "averageUtilization": "min=1"}, positive("value"),
		positive("averageValue"))
	row[autoscalingv2.HPAScalingRules](t, tags{"stabilizationWindowSeconds": "min=0,max=3600", "policies": "min=1"},
		notNegative("tolerance"))
	row[autoscalingv2.HPAScalingPolicy](t, tags{"*": required, "value": "min=1", "periodSeconds": "min=1,max=1800"})

	enum[autoscalingv2.MetricSourceType](t, "Resource|ContainerResource|Pods|Object|External")
	enum[autoscalingv2.MetricTargetType](t, "Utilization|Value|AverageValue")
	enum[autoscalingv2.HPAScalingPolicyType](t, "Pods|Percent")
	enum[autoscalingv2.ScalingPolicySelect](t, "Max|Min|Disabled")
}

func metricSource(n *tree.Node) (string, string) {
	for _, kid := range n.Kids {
		if kid.Kind == tree.Map && has(n, "type") && !strings.EqualFold(kid.Key, n.Str("type")) {
			return "type", "type is " + n.Str("type") + ", but the metric is given under " + kid.Key
		}
	}
	return "", ""
}

// metricTarget requires one of the amounts that this kind of metric can aim at.
func metricTarget(names ...string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		if !slices.ContainsFunc(names, func(name string) bool { return has(n, "target", name) }) {
			return "target." + names[0], "the target of this kind of metric needs " + strings.Join(names, " or ")
		}
		return "", ""
	}
}

func oneTarget(a, b string) CrossFieldRule {
	rule := exclusive(a, b)
	return func(n *tree.Node) (string, string) {
		at, message := rule(n.Get("target"))
		return "target." + at, message
	}
}

func describedVersion(n *tree.Node) (string, string) {
	if version := n.Str("describedObject", "apiVersion"); strings.Count(version, "/") > 1 {
		return "describedObject.apiVersion", quoted(version) + " is not an apiVersion"
	}
	return "", ""
}
