package kubeschema

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/tree"
)

// CrossFieldRule tests a struct's fields against each other, wherever its type is used.
// It returns the field at fault and what is wrong, or an empty message.
type CrossFieldRule func(n *tree.Node) (name, message string)

func crossFields() map[reflect.Type]CrossFieldRule {
	return map[reflect.Type]CrossFieldRule{
		of[metav1.LabelSelectorRequirement](): requirement,
		of[corev1.NodeSelectorRequirement]():  requirement,
		of[corev1.Toleration]():               toleration,
		of[corev1.SeccompProfile]():           profile,
		of[corev1.AppArmorProfile]():          profile,
		of[corev1.SecurityContext]():          privileges,
		of[corev1.Volume]():                   volumeSource,
		of[corev1.EnvVar]():                   exclusive("value", "valueFrom"),
		of[corev1.VolumeMount]():              all(exclusive("subPath", "subPathExpr"), recursiveMount),
		of[corev1.TopologySpreadConstraint](): needs("matchLabelKeys", "labelSelector"),
		of[corev1.PodAffinityTerm]():          needs("matchLabelKeys", "labelSelector"),
		of[corev1.NodeSelectorTerm]():         nodeFields,
		of[networkingv1.NetworkPolicyPort]():  all(needs("endPort", "port"), portSpan),
		of[networkingv1.HTTPIngressPath]():    ingressPath,
		of[networkingv1.NetworkPolicyPeer](): all(someOf("podSelector", "namespaceSelector", "ipBlock"),
			exclusive("podSelector", "ipBlock"), exclusive("namespaceSelector", "ipBlock")),
		of[networkingv1.IngressSpec]():         all(someOf("rules", "defaultBackend"), notBlank("ingressClassName")),
		of[batchv1.CronJobSpec]():              notBlank("timeZone"),
		of[policyv1.PodDisruptionBudgetSpec](): exclusive("minAvailable", "maxUnavailable"),
		of[corev1.ResourceFieldSelector]():     all(resourceField, divisor),
		of[corev1.EmptyDirVolumeSource]():      notNegative("sizeLimit"),
		of[corev1.ProjectedVolumeSource]():     projectedPaths,
		of[corev1.EnvVarSource](): podField("spec.nodeName", "spec.serviceAccountName",
			"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"),
		of[corev1.DownwardAPIVolumeFile](): all(podField("metadata.labels", "metadata.annotations"),
			needs("resourceFieldRef", "resourceFieldRef.containerName")),
		of[corev1.PersistentVolumeClaimSpec](): claimSize,
		of[corev1.ResourceQuotaSpec]():         quota,
		of[corev1.LimitRangeItem]():            limitRange,
		of[rbacv1.PolicyRule]():                policyRule,
		of[rbacv1.Subject]():                   subjectGroup,
		of[autoscalingv2.MetricSpec]():         metricSource,
		of[autoscalingv2.MetricTarget](): all(someOf("averageUtilization", "averageValue", "value"),
			exclusive("averageValue", "averageUtilization"), positive("value"), positive("averageValue")),
	}
}

func exclusive(a, b string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		if has(n, b) && has(n, a) {
			return b, a + " and " + b + " cannot both be set"
		}
		return "", ""
	}
}

func needs(a, dotted string) CrossFieldRule {
	b := tree.ParsePath(dotted)
	return func(n *tree.Node) (string, string) {
		if has(n, a) && !has(n, b...) {
			return a, a + " needs " + dotted
		}
		return "", ""
	}
}

func someOf(names ...string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		if slices.ContainsFunc(names, func(name string) bool { return has(n, name) && !emptyList(n.Get(name)) }) {
			return "", ""
		}
		return names[0], "one of these is required: " + strings.Join(names, ", ")
	}
}

func emptyList(n *tree.Node) bool { return n.Kind == tree.List && len(n.Kids) == 0 }

// notBlank is for the few optional strings where "" does not mean absent.
func notBlank(name string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		if n.Has(name) && !has(n, name) {
			return name, name + " may be left out, but not empty"
		}
		return "", ""
	}
}

func positive(name string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		if q, ok := n.Get(name).Quantity(); ok && q.Sign() <= 0 {
			return name, name + " must be above 0"
		}
		return "", ""
	}
}

func notNegative(name string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		if q, ok := n.Get(name).Quantity(); ok && q.Sign() < 0 {
			return name, name + " is negative"
		}
		return "", ""
	}
}

func all(parts ...CrossFieldRule) CrossFieldRule {
	return func(n *tree.Node) (name, message string) {
		for i := 0; i < len(parts) && message == ""; i++ {
			name, message = parts[i](n)
		}
		return name, message
	}
}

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
