package check

import (
	"cmp"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
)

func accountRules() []rule {
	return []rule{
		refusal("rbac", "Roles and bindings are ones that the API server takes.",
			"correct the value", on(role), on(roleBinding), on(clusterRoleBinding)),
		warning("service-account",
			"A pod's service account exists, and a game server's is bound to the ClusterRole agones-sdk. "+
				"Without that, its servers never become Ready.",
			"define the ServiceAccount, or make sure that the cluster has it", onPod(serviceAccount)),
	}
}

func role(c *check, r *rbacv1.Role) {
	for i, rule := range r.Rules {
		if len(rule.NonResourceURLs) > 0 {
			c.at(root("rules").item(i).to("nonResourceURLs")).fix("use a ClusterRole").say("a Role cannot grant nonResourceURLs")
		}
	}
}

func roleBinding(c *check, b *rbacv1.RoleBinding) {
	if b.RoleRef.Kind == "Role" {
		c.refer(rbacv1.GroupName, "Role", b.RoleRef.Name, root("roleRef.name"))
	}
}

func clusterRoleBinding(c *check, b *rbacv1.ClusterRoleBinding) {
	if b.RoleRef.Kind == "Role" {
		c.at(root("roleRef.kind")).fix("use a RoleBinding").say("a ClusterRoleBinding cannot grant a Role")
	}
	for i, subject := range b.Subjects {
		if subject.Kind == rbacv1.ServiceAccountKind && subject.Namespace == "" {
			c.at(root("subjects").item(i).to("namespace")).fix("add it").say("a ServiceAccount needs a namespace here")
		}
	}
}

type account struct{ namespace, name string }

// sdkAccounts returns the service accounts that the Set lets run the SDK.
func (c *check) sdkAccounts() map[account]bool {
	if c.index.sdkAccounts != nil {
		return c.index.sdkAccounts
	}
	c.index.sdkAccounts = map[account]bool{}
	for i := range c.index.objects {
		o := &c.index.objects[i]
		if o.Kind != "RoleBinding" && o.Kind != "ClusterRoleBinding" || !c.grantsSDK(o) {
			continue
		}
		for _, subject := range o.Node.Get("subjects").Children() {
			namespace := cmp.Or(subject.Str("namespace"), o.namespace)
			if o.Kind == "RoleBinding" && o.Namespace == "" {
				namespace = o.namespace // both are filled in when they are applied
			}
			if subject.Str("kind") == rbacv1.ServiceAccountKind && (o.Kind == "ClusterRoleBinding" || namespace == o.namespace) {
				c.index.sdkAccounts[account{namespace, subject.Str("name")}] = true
			}
		}
	}
	return c.index.sdkAccounts
}

// grantsSDK reports whether a binding's role is the SDK's own, or one of the Set's that covers GameServers.
func (c *check) grantsSDK(binding *object) bool {
	id := binding.id()
	id.Kind, id.Name = binding.Node.Str("roleRef", "kind"), binding.Node.Str("roleRef", "name")
	if id.Kind == "ClusterRole" {
		id.Namespace = ""
		if id.Name == agones.SDKAccount || id.Name == "cluster-admin" {
			return true
		}
	}
	var rules []rbacv1.PolicyRule
	if r, ok := valueOf[rbacv1.Role](c.index.first[id]); ok {
		rules = r.Rules
	} else if r, ok := valueOf[rbacv1.ClusterRole](c.index.first[id]); ok {
		rules = r.Rules
	}
	return slices.ContainsFunc(rules, func(rule rbacv1.PolicyRule) bool {
		return slices.Contains(rule.Resources, "gameservers") || slices.Contains(rule.Resources, "*")
	})
}

func serviceAccount(c *check, p *pod) {
	name, o := p.account(), c.self
	// The chart's default is to set up the default namespace.
	if p.server != nil && name == agones.SDKAccount && (c.set.ChartOwnsSDKAccount || o.namespace == "default") {
		return
	}
	_, defined := c.find("", rbacv1.ServiceAccountKind, name)
	id := manifest.ID{Kind: rbacv1.ServiceAccountKind, Namespace: o.namespace, Name: name}
	switch {
	case !defined && (c.reportRenamed(id, p.at.to("serviceAccountName")) || c.set.Elsewhere.defines(id)):
	case !defined && name == agones.SDKAccount && c.index.warnedOfSDK[o.namespace]:
	case !defined && name == agones.SDKAccount:
		c.index.warnedOfSDK[o.namespace] = true
		c.at(p.at.to("serviceAccountName")).once(id.Kind, id.Namespace, id.Name).
			fix("list the namespace in the Agones chart's gameservers.namespaces, or define the account and its binding").
			say("no ServiceAccount %q is defined here, and the Agones chart makes it only in the namespaces that it is given",
				name)
	case !defined && name != "default":
		c.missing(*c.rule, id, p.at.to("serviceAccountName"))
	case p.server != nil && !c.sdkAccounts()[account{o.namespace, name}]:
		c.at(p.at.to("serviceAccountName")).fix("add a RoleBinding from the account to the ClusterRole agones-sdk").
			say("nothing here binds the account %q to the ClusterRole %s, so its servers may never become Ready", name,
				agones.SDKAccount)
	}
}
