package kubeschema

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/tree"
)

func quotaRows(t tables) {
	row[corev1.ResourceQuotaSpec](t, nil, quotaNames, amounts("hard"), quotaScopes)
	row[corev1.ScopedResourceSelectorRequirement](t, tags{"scopeName": required, "operator": required}, scopeOperator,
		requirement)
	enum[corev1.ScopeSelectorOperator](t, selectorOperators)
	enum[corev1.ResourceQuotaScope](t, "Terminating|NotTerminating|BestEffort|NotBestEffort|PriorityClass|"+
		"CrossNamespacePodAffinity|VolumeAttributesClass")
}

func quotaNames(n *tree.Node) (string, string) {
	for _, name := range n.Get("hard").Keys() {
		if !isQualified(name) || !strings.Contains(name, "/") && !quotaResource(name) {
			return "hard", quoted(name) + " is not something that a quota counts"
		}
	}
	return "", ""
}

func quotaScopes(n *tree.Node) (string, string) {
	var selected []string
	for _, match := range n.Get("scopeSelector", "matchExpressions").Children() {
		selected = append(selected, match.Str("scopeName"))
	}
	if problem := scopeProblem(selected, n.Get("hard").Keys()); problem != "" {
		return "scopeSelector", problem
	}
	return "scopes", scopeProblem(texts(n.Get("scopes")), n.Get("hard").Keys())
}

func scopeProblem(scopes, resources []string) string {
	for _, scope := range scopes {
		if slices.Contains(scopes, "Not"+scope) {
			return "no pod is both " + scope + " and Not" + scope
		}
		for _, name := range resources {
			if quotaResource(name) && !scopeCounts(scope, name) {
				return "a quota with the scope " + scope + " cannot count " + name
			}
		}
	}
	return ""
}

func scopeCounts(scope, name string) bool {
	switch scope {
	case "BestEffort":
		return name == "pods"
	case "VolumeAttributesClass":
		return name == "persistentvolumeclaims" || name == "requests.storage"
	}
	bare := name[strings.IndexByte(name, '.')+1:]
	return name == "pods" || bare == "cpu" || bare == "memory"
}

func scopeOperator(n *tree.Node) (string, string) {
	scope := n.Str("scopeName")
	if scope != "" && !strings.HasSuffix(scope, "Class") && n.Str("operator") != "Exists" {
		return "operator", "the scope " + scope + " takes only the operator Exists"
	}
	return "", ""
}
