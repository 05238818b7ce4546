package workload

import (
	"maps"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
)

// protect marks an object that matches depend on, so that Argo CD never deletes
// it and does not count it as drift once it has left git. Other options are kept.
func protect(annotations map[string]string) map[string]string {
	const sync, compare = argocd.SyncOptionsAnnotation, argocd.CompareOptionsAnnotation
	annotations[sync] = withOptions(annotations[sync], argocd.NoPrune, argocd.NoDelete)
	annotations[compare] = withOptions(annotations[compare], argocd.IgnoreExtraneous)
	return annotations
}

// protectObjects protects the entries of objects that servers run in or may use. Secrets, ConfigMaps and accounts
// are protected even when no Fleet uses them, because servers of an earlier build still may.
func (c *cluster) protectObjects() {
	if len(c.Cluster.Objects) == 0 {
		return
	}
	used := manifest.Dependencies(c.Objects, (*manifest.Object).RunsServers)
	for _, o := range c.Objects {
		if o.Typed != nil || o.Annotation(argocd.HookAnnotation) != "" || !used[o] && !alwaysProtected(o) {
			continue
		}
		current := map[string]string{}
		for _, key := range []string{argocd.SyncOptionsAnnotation, argocd.CompareOptionsAnnotation} {
			current[key] = o.Annotation(key)
		}
		for _, key := range slices.Sorted(maps.Keys(protect(current))) {
			if annotation := o.Node.Default("", "metadata", "annotations", key); annotation != nil {
				annotation.Text = current[key]
			}
		}
	}
}

func alwaysProtected(o *manifest.Object) bool {
	switch o.Kind {
	case "Namespace", "Fleet", "GameServer", "GameServerSet",
		"ConfigMap", "Secret", "ExternalSecret", "SealedSecret", "ServiceAccount":
		return true
	case "RoleBinding", "ClusterRoleBinding":
		return o.Node.Str("roleRef", "name") == agones.SDKAccount
	case "CustomResourceDefinition":
		return strings.HasSuffix(o.Name, agones.Group)
	}
	return o.Name == agones.EvictionBudget
}

// withOptions adds options to a comma-separated list, in place of any of the same name.
func withOptions(list string, options ...string) string {
	for _, option := range argocd.Options(list) {
		sameName := func(other string) bool { return argocd.OptionName(other) == argocd.OptionName(option) }
		if !slices.ContainsFunc(options, sameName) {
			options = append(options, option)
		}
	}
	return strings.Join(options, ",")
}
