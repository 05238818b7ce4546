package kubeschema

import (
	rbacv1 "k8s.io/api/rbac/v1"

	"fleetgen/pkg/gen/internal/tree"
)

func rbacRows(t tables) {
	row[rbacv1.PolicyRule](t, tags{"verbs": "required,min=1"}, policyRule, exclusive("nonResourceURLs", "resourceNames"))
	row[rbacv1.AggregationRule](t, tags{"clusterRoleSelectors": "required,min=1"})
	row[rbacv1.RoleBinding](t, tags{"roleRef": required})
	row[rbacv1.ClusterRoleBinding](t, tags{"roleRef": required})
	row[rbacv1.RoleRef](t,
		tags{"apiGroup": "enum=" + rbacv1.GroupName, "kind": "required,enum=Role|ClusterRole",
			"name": "required,format=segment"})
	row[rbacv1.Subject](t, tags{"kind": "required,enum=ServiceAccount|User|Group", "name": required}, subject)
}

func policyRule(n *tree.Node) (string, string) {
	for _, name := range []string{"apiGroups", "resources"} {
		if given(n, name) == given(n, "nonResourceURLs") {
			return name, `a rule needs either apiGroups and resources, or nonResourceURLs; the core group is ""`
		}
	}
	return "", ""
}

func subject(n *tree.Node) (string, string) {
	want, isAccount := rbacv1.GroupName, n.Str("kind") == rbacv1.ServiceAccountKind
	if isAccount {
		want = ""
	}
	switch {
	case has(n, "apiGroup") && n.Str("apiGroup") != want:
		return "apiGroup", "the apiGroup of a " + n.Str("kind") + " is " + quoted(want)
	case isAccount && !isSubdomain(n.Str("name")):
		return "name", quoted(n.Str("name")) + " is not a valid name for a ServiceAccount"
	}
	return "", ""
}
