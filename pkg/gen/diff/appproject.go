package diff

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

func appProject(c *Change, old, now *manifest.Object, live []Target) {
	kind := func(n *tree.Node) string {
		return strings.TrimSpace(strings.TrimSuffix(n.Str("kind")+"."+n.Str("group"), ".") + " " + n.Str("name"))
	}
	destination := func(n *tree.Node) string {
		return n.Str("namespace") + " on " + manifest.CanonicalServer(n.Str("server"))
	}
	scope := []struct {
		name, allows string
		describe     func(*tree.Node) string
	}{
		{"sourceRepos", "another repository", brief},
		{"destinations", "another destination", destination},
		{"namespaceResourceWhitelist", "more kinds", kind},
		{"clusterResourceWhitelist", "more cluster-wide objects", kind},
	}
	lists := []string{"roles"}
	for _, list := range scope {
		lists = append(lists, list.name)
		added, removed := c.sets(list.name, old.Node.Get("spec", list.name), now.Node.Get("spec", list.name), list.describe)
		if len(added) > 0 {
			c.callOut("widened: the AppProject allows %s", list.allows)
		}
		for _, gone := range removed {
			if strings.HasSuffix(list.name, "Whitelist") && inUse(gone, c.Region, live) {
				c.callOut("%s is live, and Argo CD never prunes what has left the whitelist: "+
					"keep the kind in appProject.%s for one more sync", gone, list.name)
			}
		}
	}
	if added, _ := c.sets("operators", ofRoles(old, "groups"), ofRoles(now, "groups"), brief); len(added) > 0 {
		c.callOut("widened: another group may sync the region")
	}
	if old.Node.Has("spec", "roles") && now.Node.Has("spec", "roles") {
		c.sets("policies", ofRoles(old, "policies"), ofRoles(now, "policies"), brief)
	}
	for _, f := range fields(old, now) {
		if !slices.ContainsFunc(lists, func(name string) bool { return f.under("spec", name) }) {
			c.detail("%s", f)
		}
	}
}

// ofRoles joins one list of each of an AppProject's roles.
func ofRoles(project *manifest.Object, list string) *tree.Node {
	all := &tree.Node{Kind: tree.List}
	for _, role := range project.Node.Get("spec", "roles").Children() {
		all.Kids = append(all.Kids, role.Get(list).Children()...)
	}
	return all
}

// inUse reports whether a region has an object that a whitelist entry, "Kind.group [name]", stands for.
func inUse(entry, region string, targets []Target) bool {
	return slices.ContainsFunc(targets, func(t Target) bool {
		return t.Region == region && slices.ContainsFunc(t.withObjects().Objects, func(o *manifest.Object) bool {
			kind := o.GroupKind().String()
			return entry == kind || entry == kind+" "+o.Name
		})
	})
}
