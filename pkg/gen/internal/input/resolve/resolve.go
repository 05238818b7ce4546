// Package resolve merges the layers of checked input and applies the defaults,
// giving a model of what runs on every cluster.
package resolve

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/tree"
)

// Project resolves input. Whatever holds an Invalid node is left out without a
// second report, and the clusters that it would have reached are marked Partial.
func Project(input *tree.Node) (*model.Project, diag.Findings) { return OnRevisions(input, nil, nil) }

// OnRevisions is Project with each region on the revision that the store gives it. Unless only is nil, the model has
// only the regions that it names.
func OnRevisions(input *tree.Node, store *revision.Store, only []string) (*model.Project, diag.Findings) {
	p := &model.Project{Input: input, Revisions: store, Settings: defaultSettings()}
	tree.Decode(settingsOf(input.Get("project")), p) // the schema has checked every field
	p.Name = cmp.Or(p.Name, "project")
	p.Git.Revision = cmp.Or(p.Git.Revision, "HEAD")
	p.ArgoCD.ApplicationSet = cmp.Or(p.ArgoCD.ApplicationSet, p.Name)
	completeSettings(&p.Settings)

	in := newIndex(input)
	nodes := slices.SortedFunc(slices.Values(input.Get("regions").Children()), byKey)
	if only != nil {
		only = slices.Sorted(slices.Values(only))
		nodes = slices.DeleteFunc(nodes, func(n *tree.Node) bool {
			_, wanted := slices.BinarySearch(only, n.Key)
			return !wanted
		})
	}
	in.addViews(store, nodes)
	regions, findings := make([]*model.Region, len(nodes)), make([]diag.Findings, len(nodes))
	parallel.Each(len(nodes), func(i int) {
		r := resolver{index: in, project: p, pins: in.pinsByRegion[nodes[i].Key]}
		r.entry = store.Current(nodes[i].Key)
		r.view = in.views[r.entry.Revision]
		regions[i] = r.region(nodes[i])
		findings[i] = r.findings.InRegion(nodes[i].Key)
	})
	p.Regions = slices.DeleteFunc(regions, func(r *model.Region) bool { return r == nil })
	p.Installers = installers(p.Regions)
	findings = append(findings, linkPeers(p))
	return p, append(in.checkNames(), slices.Concat(findings...)...)
}

// installers returns, for each server, the first cluster that installs Agones on it.
func installers(regions []*model.Region) map[string]*model.Cluster {
	first := map[string]*model.Cluster{}
	for _, region := range regions {
		for _, c := range region.Clusters {
			if c.InstallAgones.On() {
				server := manifest.CanonicalServer(c.Server)
				first[server] = cmp.Or(first[server], c)
			}
		}
	}
	return first
}

func byKey(a, b *tree.Node) int { return cmp.Compare(a.Key, b.Key) }

// resolver resolves one region.
type resolver struct {
	*index
	project *model.Project
	// pins is the region's entry in images, or nil.
	pins *tree.Node
	// entry is what the region runs, and view is its revision. The view is nil if the region follows the input.
	entry    revision.Entry
	view     *view
	findings diag.Findings
}

func (r *resolver) report(rule diag.Rule, n *tree.Node, message, remedy string) {
	r.findings = append(r.findings, n.Finding(rule, message).WithRemedy(remedy))
}

// settingsOf returns a scope without its clusters and workloads.
func settingsOf(scope *tree.Node) *tree.Node {
	return pick(scope, func(key string) bool { return key != "clusters" && !holdsWorkloads(key) })
}

func holdsWorkloads(field string) bool {
	return field == allFleets || slices.Contains(collections(), field)
}

func (r *resolver) region(n *tree.Node) *model.Region {
	if n.Kind != tree.Map || n.Str("state") == string(model.Absent) {
		return nil
	}
	environments := r.input.Get("environments")
	name := n.Str("environment")
	environment := r.shared().Get("environments", name)
	if name != "" && environment == nil && n.Get("environment").Valid() && environments.Valid() {
		remedy := diag.Suggest(name, environments.Keys())
		r.report(ruleUnknownName, n.Get("environment"), fmt.Sprintf("there is no environment %q", name),
			cmp.Or(remedy, fmt.Sprintf("declare it, even if empty: environments: %q: {}", name)))
	}

	region := &model.Region{Name: n.Key, Revision: r.entry.Revision, State: model.Active, TimeZone: "UTC"}
	region.AppProject.Name = r.project.Name + "-" + n.Key
	settings := merge(settingsOf(environment), settingsOf(n), nil)
	tree.Decode(settings, region)
	region.Source = &tree.Node{Kind: tree.Map, Key: n.Key, Parent: n.Parent, Pos: n.Pos, Kids: settings.Kids}

	scopes := []*tree.Node{environment, n}
	clusters := slices.SortedFunc(slices.Values(n.Get("clusters").Children()), byKey)
	if len(clusters) == 0 && n.Get("clusters").Valid() {
		r.report(ruleIncomplete, n.Get("clusters"), "the region has no cluster", `add main: server: "https://…"`)
	}
	for _, c := range clusters {
		if c.Kind != tree.Map || c.Str("state") == string(model.Absent) {
			continue
		}
		cluster := r.cluster(region, append(slices.Clip(scopes), c))
		if cluster == nil {
			return nil
		}
		region.Clusters = append(region.Clusters, cluster)
	}
	if len(region.Clusters) == 0 {
		return nil
	}
	return region
}

// cluster resolves the last of scopes, which are environment, region and cluster.
func (r *resolver) cluster(region *model.Region, scopes []*tree.Node) *model.Cluster {
	own := scopes[len(scopes)-1]
	settings := settingsOf(r.input.Get("project"))
	for _, scope := range scopes {
		settings = merge(settings, settingsOf(scope), nil)
	}
	c := &model.Cluster{Name: own.Key, State: model.Active, Settings: defaultSettings(), Partial: !r.valid}
	c.Namespace = r.project.Name + "-" + region.Name
	c.Application = c.Namespace + "-" + c.Name
	tree.Decode(settings, c)
	c.Source = &tree.Node{Kind: tree.Map, Key: own.Key, Parent: own.Parent, Pos: own.Pos, Kids: settings.Kids}
	if region.State == model.Draining {
		c.State = model.Draining
	}
	completeSettings(&c.Settings)

	if len(c.Namespace) > validation.DNS1123LabelMaxLength {
		message := fmt.Sprintf("the namespace %s is longer than 63 characters", c.Namespace)
		r.report(ruleNamespace, region.Source, message, "")
		return nil
	}

	before := len(r.findings)
	w := workloads{resolver: r, region: region, cluster: c, scopes: scopes}
	w.resolve()
	w.addDraining()
	c.Partial = c.Partial || r.findings[before:].HasErrors()
	return c
}
