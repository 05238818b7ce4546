package diff

import (
	"cmp"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// compareArgo describes the changes to Argo CD's own objects. None of them touches a
// server by itself: what they do to a Fleet is graded on the Fleet.
func compareArgo(before, after Side) []*Change {
	regions := map[string]string{}
	for _, o := range slices.Concat(before.Argo, after.Argo) {
		if region := regionOf(o); region != "" {
			regions[o.Node.Str("spec", "project")] = region
		}
	}
	var changes []*Change
	match(before.Argo, after.Argo, "", "", func(old, now *manifest.Object) {
		o := cmp.Or(now, old)
		c := about(o)
		if c.Region = regionOf(o); o.Kind == "AppProject" {
			c.Region = regions[o.Name]
		}
		switch {
		case old == nil:
			c.detail("added")
		case now == nil:
			removedFromArgo(c, old, after)
		case o.Kind == "AppProject":
			appProject(c, old, now, before.Targets)
		case o.Kind == "Application":
			application(c, old, now)
		default:
			for _, f := range fields(old, now) {
				// The set's Applications show what these come to.
				if !f.under("spec", "generators") && !f.under("spec", "template") && !f.under("spec", "templatePatch") {
					c.detail("%s", f)
				}
			}
		}
		changes = append(changes, c)
	})
	return changes
}

func regionOf(o *manifest.Object) string {
	return o.Node.Str("metadata", "labels", manifest.RegionLabel)
}

func removedFromArgo(c *Change, old *manifest.Object, after Side) {
	c.detail("removed")
	if old.Kind != "Application" {
		c.callOut("kubectl apply leaves it in Argo CD: delete it by hand")
		return
	}
	for _, o := range after.Argo {
		if o.Kind == old.Kind && tree.Equal(o.Node.Get("spec", "destination"), old.Node.Get("spec", "destination")) {
			c.callOut("renamed to %s, which takes over what it synced", o.Name)
			return
		}
	}
	c.callOut("what it synced stays on the cluster")
}

func application(c *Change, old, now *manifest.Object) {
	for _, f := range fields(old, now) {
		switch {
		case f.under("spec", "ignoreDifferences"), f.under("spec", "syncPolicy", "syncOptions"):
			continue
		case f.under("spec", "destination", "server"):
			if manifest.CanonicalServer(f.old.Str()) != manifest.CanonicalServer(f.now.Str()) && f.old.Str() != manifest.PlaceholderServer {
				c.callOut("moves to another server, and what runs on the old one stays there")
			}
		case f.under("spec", "destination", "namespace"):
			c.callOut("moves to another namespace, and what runs in the old one stays there")
		case f.under("spec", "source", "repoURL"), f.under("spec", "source", "targetRevision"):
			c.callOut("the cluster will run whatever the new source holds, which this plan cannot see")
		case f.under("spec", "syncPolicy", "automated") && now.Node.Str("spec", "syncPolicy", "automated", "prune") == "true" &&
			old.Node.Str("spec", "syncPolicy", "automated", "prune") != "true":
			c.callOut("pruning starts, and also deletes what left git while it was off")
		case f.under("spec", "syncPolicy", "managedNamespaceMetadata") && f.now != nil && !strings.Contains(string(f.now.JSON()), "privileged"):
			c.callOut("Pod Security will refuse every new pod in the namespace that breaks this level, such as one with a host port")
		}
		c.detail("%s", f)
	}
	c.Callouts = slices.Compact(c.Callouts)
	c.sets("syncOptions", old.Node.Get("spec", "syncPolicy", "syncOptions"), now.Node.Get("spec", "syncPolicy", "syncOptions"), brief)
	c.sets("ignoreDifferences", old.Node.Get("spec", "ignoreDifferences"), now.Node.Get("spec", "ignoreDifferences"), ignoreRule)
}

// sets describes two lists whose order means nothing, and returns what came and went.
func (c *Change) sets(name string, old, now *tree.Node, spell func(*tree.Node) string) (added, removed []string) {
	items := func(list *tree.Node) (texts []string) {
		for _, item := range list.Children() {
			texts = append(texts, spell(item))
		}
		return texts
	}
	added, removed = without(items(now), items(old)), without(items(old), items(now))
	for _, item := range added {
		c.detail("%s: added %s", name, item)
	}
	for _, item := range removed {
		c.detail("%s: removed %s", name, item)
	}
	return added, removed
}

func ignoreRule(n *tree.Node) string {
	var rule argocd.ResourceIgnoreDifferences
	tree.Decode(n, &rule)
	return strings.TrimSuffix(rule.Kind+"/"+rule.Name, "/") + " " +
		strings.Join(slices.Concat(rule.JSONPointers, rule.JQPathExpressions, rule.ManagedFieldsManagers), " ")
}

func appProject(c *Change, old, now *manifest.Object, live []Target) {
	kind := func(n *tree.Node) string {
		return strings.TrimSpace(strings.TrimSuffix(n.Str("kind")+"."+n.Str("group"), ".") + " " + n.Str("name"))
	}
	destination := func(n *tree.Node) string {
		return n.Str("namespace") + " on " + manifest.CanonicalServer(n.Str("server"))
	}
	scope := []struct {
		name, allows string
		spell        func(*tree.Node) string
	}{
		{"sourceRepos", "another repository", brief},
		{"destinations", "another destination", destination},
		{"namespaceResourceWhitelist", "more kinds", kind},
		{"clusterResourceWhitelist", "more cluster-wide objects", kind},
	}
	lists := []string{"roles"}
	for _, list := range scope {
		lists = append(lists, list.name)
		added, removed := c.sets(list.name, old.Node.Get("spec", list.name), now.Node.Get("spec", list.name), list.spell)
		if len(added) > 0 {
			c.callOut("widened: the AppProject allows %s", list.allows)
		}
		for _, gone := range removed {
			if strings.HasSuffix(list.name, "Whitelist") && inUse(gone, c.Region, live) {
				c.callOut("%s is live, and Argo CD never prunes what has left the whitelist: keep the kind in appProject.%s for one more sync", gone, list.name)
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
		return t.Region == region && slices.ContainsFunc(t.Objects, func(o *manifest.Object) bool {
			kind := o.GroupKind().String()
			return entry == kind || entry == kind+" "+o.Name
		})
	})
}
