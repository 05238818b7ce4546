package kubeschema

import (
	"strconv"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/tree"
)

const selectorOperators = "In|NotIn|Exists|DoesNotExist"

func metadataRows(t tables) {
	row[metav1.ObjectMeta](t,
		tags{"labels": "format=labels", "annotations": "format=annotations", "finalizers": "format=qualified"},
		annotationsSize)
	row[metav1.LabelSelector](t, tags{"matchLabels": "format=labels"})
	row[metav1.LabelSelectorRequirement](t,
		tags{"key": "required,format=qualified", "operator": required, "values": "format=labelvalue"},
		requirement)
	row[metav1.GroupKind](t, tags{"kind": required})
	row[corev1.NamespaceSpec](t, tags{"finalizers": "format=finalizer"})
	row[coordinationv1.LeaseSpec](t, tags{"leaseDurationSeconds": "min=1", "leaseTransitions": "min=0"})
	enum[metav1.LabelSelectorOperator](t, selectorOperators)
}

func annotationsSize(n *tree.Node) (string, string) {
	size := 0
	for _, annotation := range n.Get("annotations").Children() {
		size += len(annotation.Key) + len(annotation.Text)
	}
	if size > apivalidation.TotalAnnotationSizeLimitB {
		return "annotations", "the annotations take more than 256 KiB"
	}
	return "", ""
}

// requirement tests that the values of a selector's requirement fit its operator.
func requirement(n *tree.Node) (string, string) {
	values := n.Get("values").Children()
	switch operator := n.Str("operator"); {
	case (operator == "In" || operator == "NotIn") && len(values) == 0:
		return "values", operator + " needs at least one value"
	case (operator == "Exists" || operator == "DoesNotExist") && len(values) > 0:
		return "values", operator + " takes no values"
	case (operator == "Gt" || operator == "Lt") && (len(values) != 1 || !parses(strconv.Atoi)(values[0].Text)):
		return "values", operator + " takes exactly one whole number"
	}
	return "", ""
}
