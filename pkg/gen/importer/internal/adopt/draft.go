package adopt

import (
	"cmp"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render"
	"fleetgen/pkg/gen/internal/resolve"
	"fleetgen/pkg/gen/internal/tree"
)

// Project is what a source is imported into.
type Project struct {
	// Model is the project before the import. A new one has settings and no regions.
	Model *model.Project
	// New is true when import creates the project.
	New bool
	// Sources are the files in regions/.
	Sources []manifest.File
}

// Draft is the input that an import adds.
type Draft struct {
	source  *Source
	project Project
	input   *tree.Node
	entries []*entry
	// shared holds the new shared definitions by collection, and own the region's workloads and overrides.
	shared, own *tree.Node
	// region is the region without its workloads.
	region *tree.Node
	allowances
}

// NewDraft decides what is shared and what is the region's.
func NewDraft(source *Source, project Project) *Draft {
	d := &Draft{source: source, project: project, input: project.Model.Input, shared: newMap(), own: newMap()}
	d.entries = convert(source, d.waves())
	d.region = d.settings()
	d.match()
	d.assignKeys()
	d.share()
	for _, collection := range collections() {
		for _, e := range d.in(collection) {
			put(d.own, d.layer(e), collection, e.key)
		}
		d.excludeShared(collection)
	}
	d.allowImages()
	return d
}

func (d *Draft) in(collection string) []*entry {
	return slices.DeleteFunc(slices.Clone(d.entries), func(e *entry) bool { return e.collection != collection })
}

// share makes shared definitions for later imports to build on. In a project that has regions
// already, they are absent until a region asks for them. There, only an import that has no workload in common with
// the project makes them.
func (d *Draft) share() {
	alone := len(d.input.Get("regions").Children()) == 0
	runs := func(e *entry) bool { return e.collection == fleets || e.collection == services }
	if !alone && slices.ContainsFunc(d.entries, func(e *entry) bool { return runs(e) && e.base != nil }) {
		return
	}
	for _, e := range d.entries {
		// A value is sealed for one cluster.
		if e.base != nil || e.want.Has("sealed") || !alone && !runs(e) || d.nearOwnWorkload(e) {
			continue
		}
		e.writeName()
		e.base = e.want.Clone()
		if !alone {
			put(e.base, text(string(model.Absent)), "state")
		}
		put(d.shared, arranged(e.collection, e.base), e.collection, e.key)
	}
}

// layer returns what the region's file has to say about an entry, or nil.
func (d *Draft) layer(e *entry) *tree.Node {
	if e.base == nil {
		d.avoidLookingMisspelt(e)
	}
	e.writeName()
	inherited := cmp.Or(e.base, newMap()).Clone()
	if e.collection == fleets {
		for _, label := range d.input.Get("project", "nodeSelector").Children() {
			if inherited.Get("pod", "nodeSelector", label.Key) == nil {
				put(inherited, label.Clone(), "pod", "nodeSelector", label.Key)
			}
		}
		take(inherited, "trial") // the region turns it off
		if d.project.Model.HookImage != "" {
			put(e.want, boolean(false), "verify", "enabled")
		}
		keepScheduleOrder(e)
	}
	if e.collection == fleets || e.collection == services {
		defaultName := map[string]string{fleets: "server", services: e.name()}[e.collection]
		main := cmp.Or(e.want.Str("containerName"), e.want.Str("container"), defaultName)
		keepOrder(inherited, e.want, main)
		if inherited.Has("state") {
			put(e.want, text(string(model.Active)), "state")
		}
	}
	layer := difference(inherited, e.want)
	if layer != nil && e.base != nil {
		minimize(layer, func(layer *tree.Node) []*manifest.Object { return d.preview(e, layer) })
	}
	return nonEmpty(arranged(e.collection, layer))
}

// preview renders one entry with a layer over its shared definition.
func (d *Draft) preview(e *entry, layer *tree.Node) []*manifest.Object {
	input, region := newMap(), d.region.Clone()
	put(input, d.input.Get("project").Clone(), "project")
	put(input, e.base.Clone(), e.collection, e.key)
	put(region, layer.Clone(), e.collection, e.key)
	put(input, region, "regions", d.source.Region)
	m, findings := resolve.Project(input)
	if findings.HasErrors() || len(m.Regions) == 0 {
		return nil
	}
	return render.Renderer{Project: m}.Render(m.Regions[0], m.Regions[0].Clusters[0]).Objects
}

// excludeShared keeps from the region the shared workloads that its source does not have.
func (d *Draft) excludeShared(collection string) {
	for _, shared := range d.input.Get(collection).Children() {
		switch {
		case slices.ContainsFunc(d.entries, func(e *entry) bool { return e.base == shared }):
		case collection == secretsKey || collection == objects:
			put(d.own, null(), collection, shared.Key)
		case shared.Str("state") != string(model.Absent):
			put(d.own, text(string(model.Absent)), collection, shared.Key, "state")
		}
	}
}

// arranged puts a definition's fields in the order in which a person would look for them.
func arranged(collection string, n *tree.Node) *tree.Node {
	if n != nil && collection != objects {
		model.Arrange(n.Kids, strings.Fields(`state name kind labels annotations syncWave replicas autoscaler
			scheduling strategy priorities allocationOverflow selector container containerName
			image imagePullPolicy command args ports containerPorts service env envFrom
			resources health sdkServer counters lists players eviction serverLabels serverAnnotations`), keyOf)
	}
	return n
}

// Adopted lists every object that the region manages.
func (d *Draft) Adopted() []Adopted {
	var adopted []Adopted
	for _, collection := range collections() {
		for _, e := range d.in(collection) {
			for _, o := range e.from {
				adopted = append(adopted, Adopted{Object: o.String(), Input: collection + "." + e.key})
			}
		}
	}
	return adopted
}
