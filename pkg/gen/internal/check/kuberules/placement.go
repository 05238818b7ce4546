package kuberules

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/check"
)

// placement tests the spread constraints and the affinity to other pods.
func placement(c *check.Run, p *check.Pod) {
	spreads, at := p.Spec.TopologySpreadConstraints, p.At.To("topologySpreadConstraints")
	for i := range check.Repeats(spreads, func(t corev1.TopologySpreadConstraint) string {
		return t.TopologyKey + " " + string(t.WhenUnsatisfiable)
	}) {
		c.At(at.Item(i)).Fix("keep one of them").Say("two constraints have the same topologyKey and whenUnsatisfiable")
	}
	for i := range spreads {
		// Before Kubernetes 1.34, a key could not be in both, whether or not the pod had the label.
		labelKeys(c, p, spreads[i].MatchLabelKeys, spreads[i].LabelSelector, at.Item(i), c.Cluster.KubernetesMinor < 34)
	}
	terms := func(at *check.Field, required []corev1.PodAffinityTerm, preferred []corev1.WeightedPodAffinityTerm) {
		for i, term := range required {
			labelKeys(c, p, term.MatchLabelKeys, term.LabelSelector,
				at.To("requiredDuringSchedulingIgnoredDuringExecution").Item(i), false)
		}
		for i := range preferred {
			term := &preferred[i].PodAffinityTerm
			at := at.To("preferredDuringSchedulingIgnoredDuringExecution").Item(i).To("podAffinityTerm")
			labelKeys(c, p, term.MatchLabelKeys, term.LabelSelector, at, false)
		}
	}
	if p.Spec.Affinity == nil {
		return
	}
	if a := p.Spec.Affinity.PodAffinity; a != nil {
		terms(p.At.To("affinity.podAffinity"), a.RequiredDuringSchedulingIgnoredDuringExecution,
			a.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	if a := p.Spec.Affinity.PodAntiAffinity; a != nil {
		terms(p.At.To("affinity.podAntiAffinity"), a.RequiredDuringSchedulingIgnoredDuringExecution,
			a.PreferredDuringSchedulingIgnoredDuringExecution)
	}
}

// labelKeys tests matchLabelKeys. The API server adds a requirement to the selector for each key that the pod has as
// a label, and then refuses a selector that asks about such a key twice.
func labelKeys(
	c *check.Run, p *check.Pod, keys []string, selector *metav1.LabelSelector, parent *check.Field, always bool,
) {
	if selector == nil {
		return
	}
	for i, key := range keys {
		uses := 0
		if _, ok := selector.MatchLabels[key]; ok {
			uses++
		}
		for _, requirement := range selector.MatchExpressions {
			if requirement.Key == key {
				uses++
			}
		}
		_, labelled := p.Meta.Labels[key]
		added := labelled || p.Server != nil && key == check.RoleLabel || c.Self.Kind != "Pod" && check.AddedLater(key)
		if uses > 1 || uses > 0 && (added || always) || added && slices.Contains(keys[:i], key) {
			c.At(parent.To("matchLabelKeys").Item(i)).Fix("keep one of them").
				Say("the selector would ask about the label %s twice", key)
		}
	}
}
