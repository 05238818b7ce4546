package refrules

import (
	"cmp"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
)

func accountRules() []check.Rule {
	return []check.Rule{
		check.Refusal("rbac", "Roles and bindings are ones that the API server takes.",
			"correct the value", check.On(role), check.On(roleBinding), check.On(clusterRoleBinding)),
		check.Warning("service-account",
			"A pod's service account exists, and a game server's is bound to the ClusterRole agones-sdk. "+
				"Without that, its servers never become Ready.",
			"define the ServiceAccount, or make sure that the cluster has it", check.OnPod(serviceAccount)),
	}
}

func role(c *check.Run, r *rbacv1.Role) {
	for i, rule := range r.Rules {
		if len(rule.NonResourceURLs) > 0 {
			c.At(check.Root("rules").Item(i).To("nonResourceURLs")).Fix("use a ClusterRole").
				Say("a Role cannot grant nonResourceURLs")
		}
	}
}

func roleBinding(c *check.Run, b *rbacv1.RoleBinding) {
	if b.RoleRef.Kind == "Role" {
		c.Refer(rbacv1.GroupName, "Role", b.RoleRef.Name, check.Root("roleRef.name"))
	}
}

func clusterRoleBinding(c *check.Run, b *rbacv1.ClusterRoleBinding) {
	if b.RoleRef.Kind == "Role" {
		c.At(check.Root("roleRef.kind")).Fix("use a RoleBinding").Say("a ClusterRoleBinding cannot grant a Role")
	}
	for i, subject := range b.Subjects {
		if subject.Kind == rbacv1.ServiceAccountKind && subject.Namespace == "" {
			c.At(check.Root("subjects").Item(i).To("namespace")).Fix("add it").Say("a ServiceAccount needs a namespace here")
		}
	}
}

type account struct{ namespace, name string }

// sdkAccounts returns the service accounts that the Set lets run the SDK.
func sdkAccounts(c *check.Run) map[account]bool {
	accounts := map[account]bool{}
	for o := range c.Objects() {
		if o.Kind != "RoleBinding" && o.Kind != "ClusterRoleBinding" || !grantsSDK(c, o) {
			continue
		}
		for _, subject := range o.Node.Get("subjects").Children() {
			namespace := cmp.Or(subject.Str("namespace"), o.CreatedIn)
			if o.Kind == "RoleBinding" && o.Namespace == "" {
				namespace = o.CreatedIn // both are filled in when they are applied
			}
			if subject.Str("kind") == rbacv1.ServiceAccountKind && (o.Kind == "ClusterRoleBinding" || namespace == o.CreatedIn) {
				accounts[account{namespace, subject.Str("name")}] = true
			}
		}
	}
	return accounts
}

// grantsSDK reports whether a binding's role is the SDK's own, or one of the Set's that covers GameServers.
func grantsSDK(c *check.Run, binding *check.Object) bool {
	id := binding.Identity()
	id.Kind, id.Name = binding.Node.Str("roleRef", "kind"), binding.Node.Str("roleRef", "name")
	if id.Kind == "ClusterRole" {
		id.Namespace = ""
		if id.Name == agones.SDKAccount || id.Name == "cluster-admin" {
			return true
		}
	}
	var rules []rbacv1.PolicyRule
	if r, ok := check.ValueOf[rbacv1.Role](c.First(id)); ok {
		rules = r.Rules
	} else if r, ok := check.ValueOf[rbacv1.ClusterRole](c.First(id)); ok {
		rules = r.Rules
	}
	return slices.ContainsFunc(rules, func(rule rbacv1.PolicyRule) bool {
		return slices.Contains(rule.Resources, "gameservers") || slices.Contains(rule.Resources, "*")
	})
}

func serviceAccount(c *check.Run, p *check.Pod) {
	name, o := p.Account(), c.Self
	// The chart's default is to set up the default namespace.
	if p.Server != nil && name == agones.SDKAccount && (c.Set.ChartOwnsSDKAccount || o.CreatedIn == "default") {
		return
	}
	_, defined := c.Find("", rbacv1.ServiceAccountKind, name)
	id := manifest.ID{Kind: rbacv1.ServiceAccountKind, Namespace: o.CreatedIn, Name: name}
	type namespaces map[string]bool
	warned := check.Kept(c, func() namespaces { return namespaces{} })
	switch {
	case !defined && (c.ReportRenamed(id, p.At.To("serviceAccountName")) || c.Set.Elsewhere.Defines(id)):
	case !defined && name == agones.SDKAccount && warned[o.CreatedIn]:
	case !defined && name == agones.SDKAccount:
		warned[o.CreatedIn] = true
		c.At(p.At.To("serviceAccountName")).Once(id.Kind, id.Namespace, id.Name).
			Fix("list the namespace in the Agones chart's gameservers.namespaces, or define the account and its binding").
			Say("no ServiceAccount %q is defined here, and the Agones chart makes it only in the namespaces that it is given",
				name)
	case !defined && name != "default":
		c.Missing(*c.Rule, id, p.At.To("serviceAccountName"))
	case p.Server != nil && !check.Kept(c, func() map[account]bool { return sdkAccounts(c) })[account{o.CreatedIn, name}]:
		c.At(p.At.To("serviceAccountName")).Fix("add a RoleBinding from the account to the ClusterRole agones-sdk").
			Say("nothing here binds the account %q to the ClusterRole %s, so its servers may never become Ready", name,
				agones.SDKAccount)
	}
}
