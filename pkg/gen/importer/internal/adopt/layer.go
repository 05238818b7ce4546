package adopt

import (
	"cmp"

	"fleetgen/pkg/gen/internal/input/resolve"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render"
	"fleetgen/pkg/gen/internal/tree"
)

// layer returns what the region's file has to say about an entry, or nil if that is nothing.
func (d *Draft) layer(e *entry) *tree.Node {
	if !e.hasLayer {
		e.layer, e.hasLayer = d.override(e), true
	}
	return e.layer
}

func (d *Draft) override(e *entry) *tree.Node {
	for e.base == nil && e.want.Has("sealed") && d.looksMisspelt(e) {
		e.key += "-sealed"
	}
	e.writeName()
	layer := newMap()
	if e.base == nil && e.parent != nil {
		put(layer, text(e.parent.key), "extends")
	}
	inherited := cmp.Or(e.base, newMap()).Clone()
	if e.collection == fleets {
		inherited = cmp.Or(resolve.MergedFleet(d.inputFor(e, layer), d.source.Region, e.key), newMap()).Clone()
		take(inherited, "extends")
		take(inherited, "trial") // the region turns it off
		if d.project.Model.HookImage != "" {
			put(e.want, boolean(false), "verify", "enabled")
		}
		if e.base.Has("extends") && e.want.Has("autoscaler", "schedules") {
			// inherited has this region's overrides of the other fleet, which may raise the ceiling too.
			keepScheduleOrder(e, resolve.MergedFleet(d.input, "", e.key))
		}
		keepScheduleOrder(e, inherited)
	}
	if e.isWorkload() {
		keepOrder(inherited, e.want, e.mainContainer())
		if inherited.Has("state") {
			put(e.want, text(string(model.Active)), "state")
		}
	}
	own := difference(inherited, e.want)
	move(layer, own, own.Keys()...)
	if len(layer.Kids) > 0 && (e.base != nil || e.parent != nil) {
		minimize(layer, func(layer *tree.Node) []*manifest.Object { return preview(d.inputFor(e, layer)) })
	}
	if e.base != nil {
		return nonEmpty(arranged(e.collection, layer))
	}
	if e.isWorkload() && e.parent == nil && !layer.Has("ports") && d.looksMisspelt(e) {
		put(layer, newMap(), "ports") // this marks it as a new workload
	}
	return arranged(e.collection, layer)
}

// inputFor returns the least input that gives an entry its values, with a layer as the region's override of it.
// The fleets that it extends are there too, but absent.
func (d *Draft) inputFor(e *entry, layer *tree.Node) *tree.Node {
	input, region := newMap(), d.region.Clone()
	for _, field := range []string{"project", "allFleets"} {
		if d.input.Has(field) {
			put(input, d.input.Get(field).Clone(), field)
		}
	}
	put(input, cmp.Or(e.base, newMap()).Clone(), e.collection, e.key)
	put(region, layer.Clone(), e.collection, e.key)
	parent := cmp.Or(layer.Str("extends"), e.base.Str("extends"))
	for e.collection == fleets && parent != "" && !input.Has(fleets, parent) {
		shared, own := cmp.Or(d.input.Get(fleets, parent), d.shared.Get(fleets, parent), newMap()), newMap()
		if imported := d.fleetsByKey[parent]; imported != nil {
			own = cmp.Or(d.layer(imported), own).Clone()
		}
		put(own, text(string(model.Absent)), "state")
		put(input, shared.Clone(), fleets, parent)
		put(region, own, fleets, parent)
		parent = cmp.Or(own.Str("extends"), shared.Str("extends"))
	}
	put(input, region, "regions", d.source.Region)
	return input
}

// preview renders the one cluster of some input. It returns nil if the input has a mistake.
func preview(input *tree.Node) []*manifest.Object {
	m, findings := resolve.Project(input)
	if findings.HasErrors() || len(m.Regions) == 0 {
		return nil
	}
	return render.Renderer{Project: m}.Render(m.Regions[0], m.Regions[0].Clusters[0]).Objects
}
