package check

import (
	"cmp"
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/manifest"
)

func hpaSettings(c *check) {
	var low *int32
	var high int32
	switch h := c.self.value.(type) {
	case *autoscalingv2.HorizontalPodAutoscaler:
		low, high = h.Spec.MinReplicas, h.Spec.MaxReplicas
	case *autoscalingv1.HorizontalPodAutoscaler:
		low, high = h.Spec.MinReplicas, h.Spec.MaxReplicas
	default:
		return
	}
	if low != nil && *low > high {
		c.at(root("spec.minReplicas"), root("spec.maxReplicas")).fix("keep minReplicas ≤ maxReplicas").
			say("minReplicas %d is above maxReplicas %d", *low, high)
	}
	target, _ := c.self.scaled()
	version := ""
	switch target.Kind {
	case "Deployment", "StatefulSet", "ReplicaSet":
		version = "apps/v1"
	case "Rollout":
		version = rollouts.Version
	case "Fleet":
		version = agones.Version
	case "DaemonSet", "Job":
		c.at(root("spec.scaleTargetRef.kind")).say("a %s cannot be scaled", target.Kind)
		return
	}
	written := c.self.Node.Str("spec", "scaleTargetRef", "apiVersion")
	if c.cluster.kubernetes >= 34 &&
		(strings.Count(written, "/") > 1 || target.Group == "" && target.Kind != "ReplicationController") {
		c.at(root("spec.scaleTargetRef.apiVersion")).fix("use " + cmp.Or(version, "the target's own apiVersion")).
			say("the target's apiVersion must name its API group")
		return
	}
	if _, found := c.lookup(target); found {
		return
	}
	if version != "" && version != written {
		c.at(root("spec.scaleTargetRef.apiVersion")).fix("use "+version).
			say("a %s is not found under this apiVersion", target.Kind)
		return
	}
	for _, other := range []manifest.ID{
		{Group: "apps", Kind: "Deployment"}, {Group: rollouts.Group, Kind: "Rollout"}, {Group: "apps", Kind: "StatefulSet"},
	} {
		if _, found := c.find(other.Group, other.Kind, target.Name); found && other.Kind != target.Kind {
			c.at(root("spec.scaleTargetRef.kind")).fix("name that kind, and its apiVersion").
				say("the workload of this name is a %s, not a %s", other.Kind, target.Kind)
			return
		}
	}
	c.undefined(target.Kind, target.Name, root("spec.scaleTargetRef.name"))
}

func hpaRequests(c *check) {
	h, ok := c.self.value.(*autoscalingv2.HorizontalPodAutoscaler)
	_, isOld := c.self.value.(*autoscalingv1.HorizontalPodAutoscaler)
	if !ok && !isOld {
		return
	}
	id, _ := c.self.scaled()
	target, _ := c.lookup(id)
	if target == nil || target.pod == nil {
		return
	}
	need := func(resource corev1.ResourceName, only string, at *field) {
		if r := target.pod.spec.Resources; only == "" && r != nil && requests(r, resource) {
			return
		}
		if _, ok := target.pod.container(only); only != "" && !ok {
			c.at(at).fix(diag.Suggest(only, target.pod.names(container.keepsRunning))).say("the pods have no container %q", only)
		}
		for _, one := range target.pod.containers {
			// A LimitRange may fill the request in.
			if one.keepsRunning() && (only == "" || only == one.Name) && !requests(&one.Resources, resource) &&
				len(c.ofKind("LimitRange", c.self.namespace)) == 0 {
				c.at(at).
					say("the container %q requests no %s, so its utilization is undefined and the HPA never scales", one.Name,
						resource)
				return
			}
		}
	}
	if isOld {
		need(corev1.ResourceCPU, "", root("spec.targetCPUUtilizationPercentage"))
		return
	}
	if len(h.Spec.Metrics) == 0 {
		need(corev1.ResourceCPU, "", root("spec.metrics"))
	}
	for i, metric := range h.Spec.Metrics {
		if m := metric.Resource; m != nil && m.Target.AverageUtilization != nil {
			need(m.Name, "", root("spec.metrics").item(i).to("resource.target.averageUtilization"))
		} else if m := metric.ContainerResource; m != nil && m.Target.AverageUtilization != nil {
			need(m.Name, m.Container, root("spec.metrics").item(i).to("containerResource"))
		}
	}
}

// requests reports whether a resource is requested, which a limit alone also does.
func requests(r *corev1.ResourceRequirements, name corev1.ResourceName) bool {
	_, requested := r.Requests[name]
	_, limited := r.Limits[name]
	return requested || limited
}
