package render

import (
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

func drainAccount(f *model.Fleet) string {
	if f.Drain.Force {
		return manifest.ForcedDrainAccount
	}
	return manifest.GentleDrainAccount
}

// hookAccess renders the accounts that the drain and verify Jobs run as.
func (c *cluster) hookAccess() (objects []*manifest.Object) {
	accounts := map[string]bool{}
	wave := c.Cluster.SyncWaves.Access
	for _, f := range c.Cluster.Fleets {
		if c.Project.Drains(f) {
			accounts[drainAccount(f)] = true
			wave = min(wave, drainStep(f).wave-1)
		}
		if c.Project.Verifies(f) {
			accounts[manifest.VerifyAccount] = true
		}
	}
	hookImage := c.Project.Input.Get("project", "hookImage")
	for _, name := range sortedKeys(accounts) {
		// An ordinary object would come too late for a PreSync Job, and hang the first install. The account must not
		// outlive a failed attempt: when a retry begins by deleting hooks, Argo CD reuses the last attempt's results.
		meta := c.hookMeta(name, syncStep{preSync, wave}, "BeforeHookCreation,HookSucceeded,HookFailed")
		if name == manifest.VerifyAccount {
			meta = c.meta(model.Metadata{Name: name}, c.Cluster.SyncWaves.Access)
		}
		objects = append(objects, accountWithRole(meta, hookRights(name), hookImage)...)
	}
	return objects
}

// trialAccess renders the account that every kubectl Job runs as.
func (c *cluster) trialAccess() []*manifest.Object {
	if len(c.onTrial) == 0 {
		return nil
	}
	meta := c.meta(model.Metadata{Name: manifest.TrialAccount}, min(c.Cluster.SyncWaves.Access, c.firstTrial))
	return accountWithRole(meta, []rbacv1.PolicyRule{
		allow(agones.Group, "fleets", "get", "list"),
		allow(agones.Group, "fleets/scale", "get", "patch"),
		allow(agones.Group, "gameserversets", "get", "list", "patch"),
		allow(agones.Group, "gameserversets/scale", "get", "patch"),
		allow(agones.Group, "gameservers", "list", "watch"),
		allow("", "pods", "list", "watch"),
		allow("batch", "jobs", "get", "list", "watch", "patch", "delete"),
	}, c.onTrial[0].Source)
}

func allow(group, resource string, verbs ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: verbs}
}

// hookRights names no Fleet, since two branches that each add or drain one would conflict in such a list.
func hookRights(account string) []rbacv1.PolicyRule {
	rules := []rbacv1.PolicyRule{allow(agones.Group, "fleets", "get"), allow(agones.Group, "gameserversets", "list")}
	switch account {
	case manifest.ForcedDrainAccount:
		return append(rules, allow(agones.Group, "gameservers", "list", "patch", "delete"))
	case manifest.GentleDrainAccount:
		return append(rules, allow(agones.Group, "gameservers", "list", "patch"))
	}
	return append(rules, allow(agones.Group, "gameservers", "list"), allow("", "events", "list"))
}

// accountWithRole renders a ServiceAccount with its Role. Findings about them are reported at source.
func accountWithRole(meta metav1.ObjectMeta, rules []rbacv1.PolicyRule, source *tree.Node) []*manifest.Object {
	rbac, from := rbacv1.SchemeGroupVersion.String(), routes{}.origin(source)
	return []*manifest.Object{
		traced(&corev1.ServiceAccount{TypeMeta: typeMeta("v1", "ServiceAccount"), ObjectMeta: meta}, from),
		traced(&rbacv1.Role{TypeMeta: typeMeta(rbac, "Role"), ObjectMeta: meta, Rules: rules}, from),
		traced(&rbacv1.RoleBinding{
			TypeMeta: typeMeta(rbac, "RoleBinding"), ObjectMeta: meta,
			Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: meta.Name, Namespace: meta.Namespace}},
			RoleRef:  rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: meta.Name},
		}, from),
	}
}
