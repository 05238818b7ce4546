package render

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/api/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

func drainAccount(f *model.Fleet) string {
	if f.Drain.Force {
		return manifest.ForcedDrainAccount
	}
	return manifest.GentleDrainAccount
}

// hookAccess is the accounts and roles that the cluster's hook Jobs run as.
func (c *cluster) hookAccess() (objects []*manifest.Object) {
	fleets := map[string][]string{}
	wave := c.Cluster.SyncWaves.Access
	for _, f := range c.Cluster.Fleets {
		if c.Project.Drains(f) {
			fleets[drainAccount(f)] = append(fleets[drainAccount(f)], f.Name)
			wave = min(wave, drainStep(f).wave-1)
		}
		if c.Project.Verifies(f) {
			fleets[manifest.VerifyAccount] = append(fleets[manifest.VerifyAccount], f.Name)
		}
	}
	for _, name := range sortedKeys(fleets) {
		// An ordinary object would come too late for a PreSync Job, and hang the first install.
		meta := c.hookMeta(name, syncStep{preSync, wave}, "BeforeHookCreation,HookSucceeded")
		if name == manifest.VerifyAccount {
			meta = c.meta(model.Metadata{Name: name}, c.Cluster.SyncWaves.Access)
		}
		objects = append(objects, c.hookAccount(meta, hookRights(name, fleets[name]))...)
	}
	return objects
}

func hookRights(account string, fleets []string) []rbacv1.PolicyRule {
	allow := func(group, resource string, verbs ...string) rbacv1.PolicyRule {
		return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: verbs}
	}
	rules := []rbacv1.PolicyRule{allow(agones.Group, "fleets", "get"), allow(agones.Group, "gameserversets", "list")}
	rules[0].ResourceNames = slices.Sorted(slices.Values(fleets))
	switch account {
	case manifest.ForcedDrainAccount:
		return append(rules, allow(agones.Group, "gameservers", "list", "patch", "delete"))
	case manifest.GentleDrainAccount:
		return append(rules, allow(agones.Group, "gameservers", "list", "patch"))
	}
	return append(rules, allow(agones.Group, "gameservers", "list"), allow("", "events", "list"))
}

func (c *cluster) hookAccount(meta metav1.ObjectMeta, rules []rbacv1.PolicyRule) []*manifest.Object {
	rbac, from := rbacv1.SchemeGroupVersion.String(), routes{}.origin(c.Project.Input.Get("project", "hookImage"))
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
