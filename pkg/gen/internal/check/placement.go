package check

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// placement tests the spread constraints and the affinity to other pods.
func placement(c *check, p *pod) {
	spreads, at := p.spec.TopologySpreadConstraints, p.at.to("topologySpreadConstraints")
	for i := range repeats(spreads, func(t corev1.TopologySpreadConstraint) string {
		return t.TopologyKey + " " + string(t.WhenUnsatisfiable)
	}) {
		c.at(at.item(i)).fix("keep one of them").say("two constraints have the same topologyKey and whenUnsatisfiable")
	}
	for i := range spreads {
		// Before Kubernetes 1.34, a key could not be in both, whether or not the pod had the label.
		labelKeys(c, p, spreads[i].MatchLabelKeys, spreads[i].LabelSelector, at.item(i), c.cluster.kubernetes < 34)
	}
	terms := func(at *field, required []corev1.PodAffinityTerm, preferred []corev1.WeightedPodAffinityTerm) {
		for i, term := range required {
			labelKeys(c, p, term.MatchLabelKeys, term.LabelSelector,
				at.to("requiredDuringSchedulingIgnoredDuringExecution").item(i), false)
		}
		for i := range preferred {
			term := &preferred[i].PodAffinityTerm
			at := at.to("preferredDuringSchedulingIgnoredDuringExecution").item(i).to("podAffinityTerm")
			labelKeys(c, p, term.MatchLabelKeys, term.LabelSelector, at, false)
		}
	}
	if p.spec.Affinity == nil {
		return
	}
	if a := p.spec.Affinity.PodAffinity; a != nil {
		terms(p.at.to("affinity.podAffinity"), a.RequiredDuringSchedulingIgnoredDuringExecution,
			a.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	if a := p.spec.Affinity.PodAntiAffinity; a != nil {
		terms(p.at.to("affinity.podAntiAffinity"), a.RequiredDuringSchedulingIgnoredDuringExecution,
			a.PreferredDuringSchedulingIgnoredDuringExecution)
	}
}

// labelKeys tests matchLabelKeys. The API server adds a requirement to the selector for each key that the pod has as
// a label, and then refuses a selector that asks about such a key twice.
func labelKeys(c *check, p *pod, keys []string, selector *metav1.LabelSelector, parent *field, always bool) {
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
		_, labelled := p.meta.Labels[key]
		added := labelled || p.server != nil && key == roleLabel || c.self.Kind != "Pod" && addedLater(key)
		if uses > 1 || uses > 0 && (added || always) || added && slices.Contains(keys[:i], key) {
			c.at(parent.to("matchLabelKeys").item(i)).fix("keep one of them").
				say("the selector would ask about the label %s twice", key)
		}
	}
}
