package kubeschema

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetgen/pkg/gen/internal/tree"
)

func schedulingRows(t tables) {
	const weight, key = "required,min=1,max=100", "format=qualified"
	row[corev1.Toleration](t, tags{"key": key, "value": "format=labelvalue"}, toleration)
	row[corev1.NodeSelector](t, tags{"nodeSelectorTerms": "required,min=1"}, nodeLabelValues)
	row[corev1.NodeSelectorTerm](t, nil, nodeFields)
	row[corev1.NodeSelectorRequirement](t, tags{"key": "required," + key, "operator": required}, requirement)
	row[corev1.PreferredSchedulingTerm](t, tags{"weight": weight})
	row[corev1.WeightedPodAffinityTerm](t, tags{"weight": weight, "podAffinityTerm": required})
	row[corev1.PodAffinityTerm](t, tags{
		"topologyKey": "required," + key, "namespaces": "format=label", "matchLabelKeys": key, "mismatchLabelKeys": key,
	}, needs("matchLabelKeys", "labelSelector"), needs("mismatchLabelKeys", "labelSelector"), matchedAndMismatched)
	row[corev1.TopologySpreadConstraint](t, tags{
		"maxSkew": "required,min=1", "topologyKey": required, "whenUnsatisfiable": required, "minDomains": "min=1",
		"matchLabelKeys": key,
	}, needs("matchLabelKeys", "labelSelector"), needsValue("minDomains", "whenUnsatisfiable", "DoNotSchedule"))
	row[corev1.PodSchedulingGate](t, tags{"name": "required," + key})

	enum[corev1.NodeSelectorOperator](t, selectorOperators+"|Gt|Lt")
	enum[corev1.PreemptionPolicy](t, "Never|PreemptLowerPriority")
	enum[corev1.TaintEffect](t, "NoSchedule|PreferNoSchedule|NoExecute")
	enum[corev1.TolerationOperator](t, "Equal|Exists")
	enum[corev1.NodeInclusionPolicy](t, "Honor|Ignore")
	enum[corev1.UnsatisfiableConstraintAction](t, "DoNotSchedule|ScheduleAnyway")
}

func toleration(n *tree.Node) (string, string) {
	switch operator := n.Str("operator"); {
	case operator == "Exists" && has(n, "value"):
		return "value", "a toleration with operator Exists takes no value"
	case operator != "Exists" && !has(n, "key"):
		return "operator", "a toleration without a key needs operator Exists"
	case has(n, "tolerationSeconds") && n.Str("effect") != "NoExecute":
		return "effect", "tolerationSeconds needs effect NoExecute"
	}
	return "", ""
}

// nodeLabelValues applies to required terms alone. A preferred term may compare a label with any text.
func nodeLabelValues(n *tree.Node) (string, string) {
	for _, term := range n.Get("nodeSelectorTerms").Children() {
		for _, match := range term.Get("matchExpressions").Children() {
			for _, value := range match.Get("values").Children() {
				if len(validation.IsValidLabelValue(value.Text)) > 0 {
					at := "nodeSelectorTerms." + term.Key + ".matchExpressions." + match.Key + ".values." + value.Key
					return at, value.Describe() + " is not a valid label value"
				}
			}
		}
	}
	return "", ""
}

func nodeFields(n *tree.Node) (string, string) {
	for _, match := range n.Get("matchFields").Children() {
		values, operator := texts(match.Get("values")), match.Str("operator")
		if match.Str("key") != "metadata.name" || operator != "In" && operator != "NotIn" || len(values) != 1 ||
			!isSubdomain(values[0]) {
			return "matchFields", "matchFields can only compare metadata.name with one node's name, by In or NotIn"
		}
	}
	return "", ""
}

func matchedAndMismatched(n *tree.Node) (string, string) {
	mismatched := texts(n.Get("mismatchLabelKeys"))
	for _, key := range n.Get("matchLabelKeys").Children() {
		if slices.Contains(mismatched, key.Text) {
			return "matchLabelKeys." + key.Key, key.Describe() + " is in mismatchLabelKeys too"
		}
	}
	return "", ""
}
