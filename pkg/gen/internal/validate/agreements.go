package validate

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/tree"
)

// agreement tests a struct's fields against each other, wherever its type is used.
// It returns the field at fault and what is wrong, or an empty message.
type agreement func(n *tree.Node) (name, message string)

func agreements() map[reflect.Type]agreement {
	return map[reflect.Type]agreement{
		of[metav1.LabelSelectorRequirement]():  requirement,
		of[corev1.NodeSelectorRequirement]():   requirement,
		of[corev1.Toleration]():                toleration,
		of[corev1.SeccompProfile]():            profile,
		of[corev1.AppArmorProfile]():           profile,
		of[corev1.SecurityContext]():           privileges,
		of[corev1.Volume]():                    volumeSource,
		of[corev1.EnvVar]():                    exclusive("value", "valueFrom"),
		of[corev1.VolumeMount]():               all(exclusive("subPath", "subPathExpr"), recursiveMount),
		of[corev1.TopologySpreadConstraint]():  needs("matchLabelKeys", "labelSelector"),
		of[corev1.PodAffinityTerm]():           needs("matchLabelKeys", "labelSelector"),
		of[corev1.NodeSelectorTerm]():          nodeFields,
		of[networkingv1.NetworkPolicyPort]():   needs("endPort", "port"),
		of[networkingv1.NetworkPolicyPeer]():   all(someOf("podSelector", "namespaceSelector", "ipBlock"), exclusive("podSelector", "ipBlock"), exclusive("namespaceSelector", "ipBlock")),
		of[networkingv1.IngressSpec]():         someOf("rules", "defaultBackend"),
		of[policyv1.PodDisruptionBudgetSpec](): exclusive("minAvailable", "maxUnavailable"),
		of[corev1.ResourceFieldSelector]():     resourceField,
		of[corev1.EnvVarSource](): podField("spec.nodeName", "spec.serviceAccountName",
			"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"),
		of[corev1.DownwardAPIVolumeFile]():     all(podField("metadata.labels", "metadata.annotations"), needs("resourceFieldRef", "resourceFieldRef.containerName")),
		of[corev1.PersistentVolumeClaimSpec](): claimSize,
		of[rbacv1.PolicyRule]():                policyRule,
		of[rbacv1.Subject]():                   subjectGroup,
		of[autoscalingv2.MetricSpec]():         metricSource,
		of[autoscalingv2.MetricTarget]():       all(someOf("averageUtilization", "averageValue", "value"), exclusive("averageValue", "averageUtilization")),
	}
}

func has(n *tree.Node, path ...string) bool { return present(n.Get(path...), true) }

func exclusive(a, b string) agreement {
	return func(n *tree.Node) (string, string) {
		if has(n, b) && has(n, a) {
			return b, a + " and " + b + " cannot both be set"
		}
		return "", ""
	}
}

func needs(a, dotted string) agreement {
	b := tree.ParsePath(dotted)
	return func(n *tree.Node) (string, string) {
		if has(n, a) && !has(n, b...) {
			return a, a + " needs " + dotted
		}
		return "", ""
	}
}

func someOf(names ...string) agreement {
	return func(n *tree.Node) (string, string) {
		if slices.ContainsFunc(names, func(name string) bool { return has(n, name) }) {
			return "", ""
		}
		return names[0], "one of these is required: " + strings.Join(names, ", ")
	}
}

func all(parts ...agreement) agreement {
	return func(n *tree.Node) (name, message string) {
		for i := 0; i < len(parts) && message == ""; i++ {
			name, message = parts[i](n)
		}
		return name, message
	}
}

func recursiveMount(n *tree.Node) (string, string) {
	if has(n, "recursiveReadOnly") && n.Str("recursiveReadOnly") != "Disabled" && n.Str("readOnly") != "true" {
		return "recursiveReadOnly", "recursiveReadOnly needs readOnly: true"
	}
	return "", ""
}

func nodeFields(n *tree.Node) (string, string) {
	for _, match := range n.Get("matchFields").Children() {
		if match.Str("key") != "metadata.name" || len(match.Get("values").Children()) != 1 {
			return "matchFields", "matchFields can only compare metadata.name with one value"
		}
	}
	return "", ""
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

func profile(n *tree.Node) (string, string) {
	if has(n, "type") && (n.Str("type") == "Localhost") != has(n, "localhostProfile") {
		return "type", "localhostProfile goes with type Localhost, and only with it"
	}
	return "", ""
}

func privileges(n *tree.Node) (string, string) {
	admin := slices.ContainsFunc(n.Get("capabilities", "add").Children(), func(item *tree.Node) bool { return item.Text == "CAP_SYS_ADMIN" })
	if n.Str("allowPrivilegeEscalation") == "false" && (admin || n.Str("privileged") == "true") {
		return "allowPrivilegeEscalation", "allowPrivilegeEscalation cannot be false in a container that is privileged or has CAP_SYS_ADMIN"
	}
	return "", ""
}

func volumeSource(n *tree.Node) (string, string) {
	source := ""
	for _, kid := range n.Kids {
		if kid.Kind != tree.Map {
			continue
		}
		if source != "" {
			return kid.Key, "a volume cannot be both " + source + " and " + kid.Key
		}
		source = kid.Key
	}
	return "", ""
}

// podField tests a fieldRef against the pod fields that can be read in that place.
func podField(readable ...string) agreement {
	readable = append(readable, "metadata.name", "metadata.namespace", "metadata.uid")
	return func(n *tree.Node) (string, string) {
		path := n.Str("fieldRef", "fieldPath")
		whole, key, _ := strings.Cut(path, "['")
		keyed := (whole == "metadata.labels" || whole == "metadata.annotations") && strings.HasSuffix(key, "']")
		if path == "" || keyed || slices.Contains(readable, path) {
			return "", ""
		}
		return "fieldRef", quoted(path) + " cannot be read here; these can: " + strings.Join(readable, ", ") +
			", metadata.labels['KEY'], metadata.annotations['KEY']"
	}
}

func resourceField(n *tree.Node) (string, string) {
	side, name, _ := strings.Cut(n.Str("resource"), ".")
	if has(n, "resource") && (side != "limits" && side != "requests" || !standardResource(name)) {
		return "resource", "resource must be limits or requests, a dot, and cpu, memory or ephemeral-storage"
	}
	return "", ""
}

func claimSize(n *tree.Node) (string, string) {
	if has(n, "resources") && !has(n, "resources", "requests", "storage") {
		return "resources", "a claim needs resources.requests.storage"
	}
	return "", ""
}

func policyRule(n *tree.Node) (string, string) {
	urls := len(n.Get("nonResourceURLs").Children()) > 0
	for _, name := range []string{"apiGroups", "resources"} {
		if listed := len(n.Get(name).Children()) > 0; listed == urls {
			return name, `a rule needs either apiGroups and resources, or nonResourceURLs; the core group is ""`
		}
	}
	return "", ""
}

func subjectGroup(n *tree.Node) (string, string) {
	want := rbacv1.GroupName
	if n.Str("kind") == rbacv1.ServiceAccountKind {
		want = ""
	}
	if has(n, "apiGroup") && n.Str("apiGroup") != want {
		return "apiGroup", "the apiGroup of a " + n.Str("kind") + " is " + quoted(want)
	}
	return "", ""
}

func metricSource(n *tree.Node) (string, string) {
	for _, kid := range n.Kids {
		if kid.Kind == tree.Map && has(n, "type") && !strings.EqualFold(kid.Key, n.Str("type")) {
			return "type", "type is " + n.Str("type") + ", but the metric is given under " + kid.Key
		}
	}
	return "", ""
}
