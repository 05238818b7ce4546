package diff

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// compareArgo describes the changes to Argo CD's own objects. These changes all have no impact.
// If one leads to a change in a Fleet, the Fleet's own entry has the grade.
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
		c := newChange(o)
		c.Region = regionOf(o)
		if o.Kind == "AppProject" {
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
				// The effect of these fields is shown on the Applications that the set makes.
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
	before, after := agonesChartVersion(old), agonesChartVersion(now)
	if before != "" && after != "" && before != after {
		callOutAgonesVersion(c, before, after)
	}
	for _, f := range fields(old, now) {
		switch {
		case f.under("spec", "ignoreDifferences"), f.under("spec", "syncPolicy", "syncOptions"):
			continue
		case f.under("spec", "destination", "server"):
			from, to := manifest.CanonicalServer(f.old.Str()), manifest.CanonicalServer(f.now.Str())
			if from != to && from != manifest.PlaceholderServer {
				c.callOut("moves to another server, and what runs on the old one stays there")
			}
		case f.under("spec", "destination", "namespace"):
			c.callOut("moves to another namespace, and what runs in the old one stays there")
		case f.under("spec", "source", "repoURL"), f.under("spec", "source", "targetRevision") && after == "":
			c.callOut("the cluster will run whatever the new source holds, which this plan cannot see")
		case f.under("spec", "syncPolicy", "automated") && prunes(now) && !prunes(old):
			c.callOut("pruning starts, and also deletes what left git while it was off")
		case f.under("spec", "syncPolicy", "managedNamespaceMetadata") && f.now != nil &&
			!strings.Contains(string(f.now.JSON()), "privileged"):
			c.callOut("Pod Security will refuse every new pod in the namespace that breaks this level, " +
				"such as one with a host port")
		}
		c.detail("%s", f)
	}
	c.Callouts = slices.Compact(c.Callouts)
	options, rules := tree.Path{"spec", "syncPolicy", "syncOptions"}, tree.Path{"spec", "ignoreDifferences"}
	c.sets("syncOptions", old.Node.Get(options...), now.Node.Get(options...), brief)
	c.sets("ignoreDifferences", old.Node.Get(rules...), now.Node.Get(rules...), ignoreRule)
}

func prunes(app *manifest.Object) bool {
	return app.Node.Str("spec", "syncPolicy", "automated", "prune") == "true"
}

// agonesChartVersion is empty for an Application that does not install Agones.
func agonesChartVersion(app *manifest.Object) string {
	spec := app.Node.Get("spec")
	for _, source := range append([]*tree.Node{spec.Get("source")}, spec.Get("sources").Children()...) {
		if source.Str("chart") == "agones" {
			return source.Str("targetRevision")
		}
	}
	return ""
}

func callOutAgonesVersion(c *Change, from, to string) {
	const effect = "its controllers and webhooks restart, and running servers keep their old SDK sidecar"
	old, oldErr := version.ParseGeneric(from)
	now, err := version.ParseGeneric(to)
	if oldErr == nil && err == nil && now.LessThan(old) {
		c.callOut("downgrades Agones in place: %s; older CRDs may drop fields of live objects", effect)
	} else {
		c.callOut("upgrades Agones in place: %s; a second cluster is the safer way", effect)
	}
}

// sets describes two lists whose order means nothing, and returns what came and went.
func (c *Change) sets(name string, old, now *tree.Node, describe func(*tree.Node) string) (added, removed []string) {
	items := func(list *tree.Node) (texts []string) {
		for _, item := range list.Children() {
			texts = append(texts, describe(item))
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
