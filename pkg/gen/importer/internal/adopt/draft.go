package adopt

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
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
	// fleetsByKey holds the entries that are fleets.
	fleetsByKey map[string]*entry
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
	d.fleetsByKey = map[string]*entry{}
	for _, e := range d.in(fleets) {
		d.fleetsByKey[e.key] = e
	}
	d.chooseShared()
	d.chooseParents()
	d.share()
	for _, collection := range collections() {
		for _, e := range d.in(collection) {
			put(d.own, d.layer(e), collection, e.key)
		}
		d.excludeShared(collection)
	}
	// A config of the source is a plain ConfigMap by now, under the name that its pods use.
	d.excludeShared(configs)
	d.allowImages()
	return d
}

func (d *Draft) in(collection string) []*entry {
	return slices.DeleteFunc(slices.Clone(d.entries), func(e *entry) bool { return e.collection != collection })
}

// chooseShared picks the entries that become shared definitions, for later imports to build on. In a project that has
// regions already, only an import that has no workload in common with the project makes any.
func (d *Draft) chooseShared() {
	first, known := d.isFirstRegion(), func(e *entry) bool { return e.isWorkload() && e.base != nil }
	if !first && slices.ContainsFunc(d.entries, known) {
		return
	}
	for _, e := range d.entries {
		// A value is sealed for one cluster.
		e.isShared = e.base == nil && !e.want.Has("sealed") && (first || e.isWorkload()) && !d.nearOwnWorkload(e)
	}
}

func (d *Draft) isFirstRegion() bool { return len(d.input.Get("regions").Children()) == 0 }

// share writes the new shared definitions. Beside other regions, they are absent until a region asks for them.
func (d *Draft) share() {
	for _, e := range d.entries {
		if !e.isShared {
			continue
		}
		e.writeName()
		e.base = e.want.Clone()
		if e.parent != nil {
			e.base = extension(e.parent, e)
		}
		if !d.isFirstRegion() {
			put(e.base, text(string(model.Absent)), "state")
		}
		put(d.shared, arranged(e.collection, e.base), e.collection, e.key)
	}
}

// excludeShared keeps from the region the shared workloads that its source does not have.
func (d *Draft) excludeShared(collection string) {
	for _, shared := range d.input.Get(collection).Children() {
		switch {
		case slices.ContainsFunc(d.entries, func(e *entry) bool { return e.base == shared }):
		case collection != fleets && collection != services:
			put(d.own, null(), collection, shared.Key)
		case shared.Str("state") != string(model.Absent):
			put(d.own, text(string(model.Absent)), collection, shared.Key, "state")
		}
	}
}

// arranged puts a definition's fields in the order in which a person would look for them.
func arranged(collection string, n *tree.Node) *tree.Node {
	if n != nil && collection != objects {
		model.Arrange(n.Kids, strings.Fields(`extends state name kind labels annotations syncWave replicas autoscaler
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

// Adoption is what an import makes of its source. Objects are named "Kind/name".
type Adoption struct {
	Adopted []Adopted `json:"adopted"`
	LeftOut []LeftOut `json:"leftOut"`
	// Differences replace no server and no pod.
	Differences []Difference `json:"differences"`
	// Unrendered is true when the source may hold a placeholder, and so may not be what runs.
	Unrendered bool `json:"unrendered"`
}

// Adopted is one object of the source, and the input that now generates it.
type Adopted struct {
	Object string `json:"object"`
	Input  string `json:"input"`
}

// LeftOut is an object of the source that the region does not manage.
type LeftOut struct {
	Object string `json:"object"`
	Reason string `json:"reason"`
}

// Difference is one thing that the first sync changes. From and To are JSON, and empty
// where there is no value. Without a Path, the whole object is new.
type Difference struct {
	Object string `json:"object"`
	Path   string `json:"path"`
	From   string `json:"from"`
	To     string `json:"to"`
}
