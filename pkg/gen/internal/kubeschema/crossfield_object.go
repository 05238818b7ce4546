package kubeschema

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"fleetgen/pkg/gen/internal/tree"
)

func claimSize(n *tree.Node) (string, string) {
	if has(n, "resources") && !has(n, "resources", "requests", "storage") {
		return "resources", "a claim needs resources.requests.storage"
	}
	if q, ok := n.Get("resources", "requests", "storage").Quantity(); ok && q.Sign() <= 0 {
		return "resources", "a claim must request more than 0"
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

func ingressPath(n *tree.Node) (string, string) {
	if kind := n.Str("pathType"); (kind == "Exact" || kind == "Prefix") && !has(n, "path") {
		return "path", "pathType " + kind + " needs a path"
	}
	return "", ""
}

func portSpan(n *tree.Node) (string, string) {
	first, _ := n.Get("port").Quantity()
	if last, ok := n.Get("endPort").Quantity(); ok && (n.Get("port").Kind != tree.Int || last.Cmp(first) < 0) {
		return "endPort", "endPort needs a port that is a number, and no higher than it"
	}
	return "", ""
}

func quota(n *tree.Node) (string, string) {
	counted := []string{
		"pods", "services", "services.nodeports", "services.loadbalancers", "secrets", "configmaps",
		"persistentvolumeclaims", "replicationcontrollers", "resourcequotas", "requests.storage",
	}
	for _, name := range n.Get("hard").Keys() {
		bare := strings.TrimPrefix(strings.TrimPrefix(name, "requests."), "limits.")
		if !strings.Contains(name, "/") && !StandardResource(bare) && !slices.Contains(counted, name) {
			return "hard", quoted(name) + " is not something that a quota counts"
		}
		if _, message := notNegative(name)(n.Get("hard")); message != "" {
			return "hard", message
		}
	}
	return "", ""
}

func limitRange(n *tree.Node) (string, string) {
	rising := []string{"min", "defaultRequest", "default", "max"}
	for i, low := range rising {
		for _, name := range n.Get(low).Keys() {
			if name != "storage" && !StandardResource(name) && !strings.Contains(name, "/") {
				return low, quoted(name) + " is not a resource"
			}
			least, known := n.Get(low, name).Quantity()
			for _, high := range rising[i+1:] {
				if most, ok := n.Get(high, name).Quantity(); ok && known && least.Cmp(most) > 0 {
					return low, "the " + low + " of " + name + " is above its " + high
				}
			}
		}
	}
	return "", ""
}
