package adopt

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/api/secrets"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// canonical returns a copy of an object as a cluster reads it: quantities respelt,
// zero values gone, fields in one order. It reports false, with a plain copy, for an
// object that has no short form or does not fit its type. Values keep their positions.
func canonical(o *manifest.Object) (*tree.Node, bool) {
	source := o.Node.Clone()
	var typed any
	switch o.APIVersion + " " + o.Kind {
	case agones.Version + " Fleet":
		typed = &agones.Fleet{}
	case agones.AutoscalingVersion + " FleetAutoscaler":
		typed = &agones.FleetAutoscaler{}
	case "apps/v1 Deployment":
		typed = &appsv1.Deployment{}
	case rollouts.Version + " Rollout":
		typed = &rollouts.Rollout{}
	case "v1 Service":
		typed = &corev1.Service{}
	case "autoscaling/v1 HorizontalPodAutoscaler":
		if !upgradeHPA(source) {
			return source, false
		}
		fallthrough
	case "autoscaling/v2 HorizontalPodAutoscaler":
		typed = &autoscalingv2.HorizontalPodAutoscaler{}
	case secrets.ExternalVersion + " ExternalSecret":
		typed = &secrets.ExternalSecret{}
	case secrets.SealedVersion + " SealedSecret":
		typed = &secrets.SealedSecret{}
	}
	if typed == nil || len(tree.Decode(source, typed)) > 0 {
		return o.Node.Clone(), false
	}
	if fleet, ok := typed.(*agones.Fleet); ok {
		fleet.Spec.Template.Spec.ImmutableReplicas = nil // the CRD adds it
	}
	n := tree.Encode(typed)
	take(n, "status")
	// fleetgen writes these labels by itself, so they are neither imported nor reported.
	take(n, "metadata", "labels", manifest.RoleLabel)
	take(n, "metadata", "labels", manifest.FleetLabel)
	if nonEmpty(n.Get("metadata", "labels")) == nil {
		take(n, "metadata", "labels")
	}
	copyPositions(n, source)
	return n, true
}

// copyPositions gives n the positions of the tree that it was made from.
func copyPositions(n, source *tree.Node) {
	n.Pos = source.Pos
	for _, kid := range n.Kids {
		nearest, _ := source.Nearest(tree.Path{kid.Key})
		copyPositions(kid, nearest)
	}
}

// upgradeHPA rewrites autoscaling/v1 as v2, which is the same object to a cluster.
// It declines one that keeps v2's fields in annotations.
func upgradeHPA(n *tree.Node) bool {
	if !isMap(n) || slices.ContainsFunc(n.Get("metadata", "annotations").Keys(), func(key string) bool {
		return key == "autoscaling.alpha.kubernetes.io/metrics" || key == "autoscaling.alpha.kubernetes.io/behavior"
	}) {
		return false
	}
	n.Get("apiVersion").Text = "autoscaling/v2"
	if percent := take(n, "spec", "targetCPUUtilizationPercentage"); percent != nil {
		put(n, newList(utilization("cpu", percent)), "spec", "metrics")
	}
	return true
}

// utilization is an HPA's metric for a share of the pods' requests.
func utilization(resource string, percent *tree.Node) *tree.Node {
	metric := newMap()
	put(metric, text("Resource"), "type")
	put(metric, text(resource), "resource", "name")
	put(metric, text("Utilization"), "resource", "target", "type")
	put(metric, percent.Clone(), "resource", "target", "averageUtilization")
	return metric
}
