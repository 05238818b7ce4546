package kuberules

import (
	"cmp"
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
)

func hpaRules() []check.Rule {
	return []check.Rule{
		check.Refusal("hpa", "A HorizontalPodAutoscaler's bounds agree, and its target is given by the right API group.",
			"correct the value", hpaSettings),
		check.Warning("hpa-requests",
			"The pods of an HPA that aims at a utilization request that resource. Unless a LimitRange fills it in, the "+
				"HPA never scales.",
			"request the resource in every container", hpaRequests),
	}
}

func hpaSettings(c *check.Run) {
	var low *int32
	var high int32
	switch h := c.Self.Value.(type) {
	case *autoscalingv2.HorizontalPodAutoscaler:
		low, high = h.Spec.MinReplicas, h.Spec.MaxReplicas
	case *autoscalingv1.HorizontalPodAutoscaler:
		low, high = h.Spec.MinReplicas, h.Spec.MaxReplicas
	default:
		return
	}
	if low != nil && *low > high {
		c.At(check.Root("spec.minReplicas"), check.Root("spec.maxReplicas")).Fix("keep minReplicas ≤ maxReplicas").
			Say("minReplicas %d is above maxReplicas %d", *low, high)
	}
	target, _ := c.Self.Scaled()
	version := ""
	switch target.Kind {
	case "Deployment", "StatefulSet", "ReplicaSet":
		version = "apps/v1"
	case "Rollout":
		version = rollouts.Version
	case "Fleet":
		version = agones.Version
	case "DaemonSet", "Job":
		c.At(check.Root("spec.scaleTargetRef.kind")).Say("a %s cannot be scaled", target.Kind)
		return
	}
	written := c.Self.Node.Str("spec", "scaleTargetRef", "apiVersion")
	if c.Cluster.KubernetesMinor >= 34 &&
		(strings.Count(written, "/") > 1 || target.Group == "" && target.Kind != "ReplicationController") {
		c.At(check.Root("spec.scaleTargetRef.apiVersion")).Fix("use " + cmp.Or(version, "the target's own apiVersion")).
			Say("the target's apiVersion must name its API group")
		return
	}
	if _, found := c.Lookup(target); found {
		return
	}
	if version != "" && version != written {
		c.At(check.Root("spec.scaleTargetRef.apiVersion")).Fix("use "+version).
			Say("a %s is not found under this apiVersion", target.Kind)
		return
	}
	for _, other := range []manifest.ID{
		{Group: "apps", Kind: "Deployment"}, {Group: rollouts.Group, Kind: "Rollout"}, {Group: "apps", Kind: "StatefulSet"},
	} {
		if _, found := c.Find(other.Group, other.Kind, target.Name); found && other.Kind != target.Kind {
			c.At(check.Root("spec.scaleTargetRef.kind")).Fix("name that kind, and its apiVersion").
				Say("the workload of this name is a %s, not a %s", other.Kind, target.Kind)
			return
		}
	}
	c.Undefined(target.Kind, target.Name, check.Root("spec.scaleTargetRef.name"))
}

func hpaRequests(c *check.Run) {
	h, ok := c.Self.Value.(*autoscalingv2.HorizontalPodAutoscaler)
	_, isOld := c.Self.Value.(*autoscalingv1.HorizontalPodAutoscaler)
	if !ok && !isOld {
		return
	}
	id, _ := c.Self.Scaled()
	target, _ := c.Lookup(id)
	if target == nil || target.Pod == nil {
		return
	}
	need := func(resource corev1.ResourceName, only string, at *check.Field) {
		if r := target.Pod.Spec.Resources; only == "" && r != nil && requests(r, resource) {
			return
		}
		if _, ok := target.Pod.Container(only); only != "" && !ok {
			c.At(at).Fix(diag.Suggest(only, target.Pod.Names(check.Container.KeepsRunning))).
				Say("the pods have no container %q", only)
		}
		for _, one := range target.Pod.Containers {
			// A LimitRange may fill the request in.
			if one.KeepsRunning() && (only == "" || only == one.Name) && !requests(&one.Resources, resource) &&
				len(c.OfKind("LimitRange", c.Self.CreatedIn)) == 0 {
				c.At(at).
					Say("the container %q requests no %s, so its utilization is undefined and the HPA never scales", one.Name,
						resource)
				return
			}
		}
	}
	if isOld {
		need(corev1.ResourceCPU, "", check.Root("spec.targetCPUUtilizationPercentage"))
		return
	}
	if len(h.Spec.Metrics) == 0 {
		need(corev1.ResourceCPU, "", check.Root("spec.metrics"))
	}
	for i, metric := range h.Spec.Metrics {
		if m := metric.Resource; m != nil && m.Target.AverageUtilization != nil {
			need(m.Name, "", check.Root("spec.metrics").Item(i).To("resource.target.averageUtilization"))
		} else if m := metric.ContainerResource; m != nil && m.Target.AverageUtilization != nil {
			need(m.Name, m.Container, check.Root("spec.metrics").Item(i).To("containerResource"))
		}
	}
}

// requests reports whether a resource is requested, which a limit alone also does.
func requests(r *corev1.ResourceRequirements, name corev1.ResourceName) bool {
	_, requested := r.Requests[name]
	_, limited := r.Limits[name]
	return requested || limited
}
