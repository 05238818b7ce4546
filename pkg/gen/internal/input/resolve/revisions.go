package resolve

import (
	"cmp"
	"maps"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// view is a revision, and the input as the regions on that revision see it. All those regions share one view.
type view struct {
	*revision.Revision
	layers *tree.Node
}

// addViews makes the view of each revision that some region runs.
func (in *index) addViews(store *revision.Store, regions []*tree.Node) {
	in.views = map[string]*view{}
	for _, region := range regions {
		entry := store.Current(region.Key)
		for _, name := range append(slices.Collect(maps.Values(entry.Draining)), entry.Revision) {
			if name != "" && in.views[name] == nil {
				r := store.Get(name)
				in.views[name] = &view{r, r.Over(in.input)}
			}
		}
	}
}

// shared returns the top level of the input, as the region sees it.
func (r *resolver) shared() *tree.Node {
	if r.view == nil {
		return r.input
	}
	return r.view.layers
}

// exists reports whether a workload exists for a region that is on a revision. One that is new in the input waits for
// a promotion, and a fleet or service that has left the input has left every revision.
func (w *workloads) exists(collection, key string, own entries) bool {
	if w.view == nil || collection == "secrets" || collection == "objects" {
		return true
	}
	environment := w.input.Get("environments", w.region.Environment)
	frozenEnvironment := cmp.Or(w.view.Layers.Get("environments", w.region.Environment), environment)
	for range len(w.fleets.entries) + 1 { // a cycle of extends has its own error
		inInput := w.inherits(w.input, environment, collection, key)
		inRevision := w.inherits(w.view.Layers, frozenEnvironment, collection, key)
		regional := cmp.Or(own[2], own[3])
		definedByRegion := regional.Has("extends") || regional.Has("image") && regional.Has("ports")
		switch {
		case inRevision:
			return inInput || regional.Has() || collection == "configs"
		case inInput && !definedByRegion:
			return false
		case collection != "fleets" || !extendsOf(own).Has():
			return true
		}
		// A region's own fleet waits for the fleet that it extends.
		key = extendsOf(own).Text
		if w.view.Layers.Has("fleets", key) {
			return true
		}
		own = w.fleets.entries[key]
	}
	return true
}

// inherits reports whether a shared layer and an environment give their regions a workload.
func (w *workloads) inherits(shared, environment *tree.Node, collection, key string) bool {
	n, rest := environment.Nearest(tree.Path{collection, key})
	if n != nil && n.Kind == tree.Null {
		return false
	}
	return shared.Has(collection, key) || n != nil && len(rest) == 0 && w.defines(collection, n)
}

// addDraining adds the fleets that the region ran before and that its revision lacks. Each fleet is taken from the last
// revision that had it, together with the configs that it uses.
func (w *workloads) addDraining() {
	for _, name := range slices.Compact(slices.Sorted(maps.Values(w.entry.Draining))) {
		r := resolver{index: w.index, project: w.project, pins: w.pins, view: w.views[name]}
		then := &model.Cluster{Name: w.cluster.Name, State: model.Draining, Settings: w.cluster.Settings}
		scopes := append([]*tree.Node{r.shared().Get("environments", w.region.Environment)}, w.scopes[1:]...)
		(&workloads{resolver: &r, region: w.region, cluster: then, scopes: scopes}).resolve()
		used := map[string]bool{}
		for _, f := range then.Fleets {
			if w.entry.Draining[cmp.Or(f.CanaryOf, f.Key)] == name && w.cluster.Fleet(f.Key) == nil {
				w.cluster.Fleets = append(w.cluster.Fleets, f)
				maps.Copy(used, model.ConfigReferences(f.Source))
			}
		}
		for _, config := range then.Configs {
			if (used[config.Key] || used[config.Name]) && w.cluster.Config(config.Key) == nil {
				w.cluster.Configs = append(w.cluster.Configs, config)
			}
		}
	}
	if len(w.entry.Draining) > 0 {
		slices.SortStableFunc(w.cluster.Fleets, func(a, b *model.Fleet) int {
			return cmp.Compare(cmp.Or(a.CanaryOf, a.Key), cmp.Or(b.CanaryOf, b.Key))
		})
		slices.SortFunc(w.cluster.Configs, func(a, b *model.Config) int { return cmp.Compare(a.Key, b.Key) })
	}
}

// pushImages adds the build and the pin of a workload, and of each sidecar and init container that it has here.
func (w *workloads) pushImages(s *stack) {
	w.pushImage(s, "", "image")
	for _, field := range []string{"sidecars", "initContainers"} {
		for _, sidecar := range s.merged.Get(field).Children() {
			if sidecar.Kind == tree.Map {
				w.pushImage(s, model.SidecarPin("", sidecar.Key), field, sidecar.Key, "image")
			}
		}
	}
}

// pushImage handles the container whose key is the workload's with a suffix, and whose image is at a path.
func (w *workloads) pushImage(s *stack, suffix string, path ...string) {
	written := s.merged.Get(path...)
	c := model.Choice{Container: revision.Container{Key: s.key + suffix, Written: written.Str()}}
	if written.Has() {
		fleet := model.FleetOf(written)
		c.Stated = fleet == "" || fleet == s.key
		c.Override = model.LayerOf(written) >= model.RegionLayer && slices.ContainsFunc(s.layers, func(l *tree.Node) bool {
			return l.Has(path...) && model.LayerOf(l.Get(path...)) < model.RegionLayer
		})
	}
	c.Revised, c.Unpinned = c.Written, c.Written
	if b := w.revisionBuild(s, c, suffix); b != nil {
		c.Revised, c.Unpinned = b.Image, b.Image
		pushBuild(s, b, revision.File(w.view.Name), path)
	}
	if b := w.entry.Builds.Find(c.Container); b != nil {
		c.Unpinned = b.Image
		pushBuild(s, b, revision.RecordFile(w.region.Name), path)
	}
	if pin := w.pins.Get(c.Key); pin.Has() {
		c.Pinned = true
		s.push(wrap(pin, path...))
	}
	s.choices = append(s.choices, c)
}

// revisionBuild finds a container's build in the region's revision. A container that the revision lacks takes the build
// of the fleet that it extends, or else of the containers that the input gives the same image. It takes no build if its
// image is meant to differ: a region's override, or a frozen workload's own image.
func (w *workloads) revisionBuild(s *stack, c model.Choice, suffix string) *revision.Build {
	if w.view == nil {
		return nil
	}
	b := w.view.Builds.Find(c.Container)
	if base := c.Container; b == nil && !c.Stated && s.merged.Has("extends") {
		base.Key = s.merged.Str("extends") + suffix
		b = w.view.Builds.Find(base)
	}
	if b == nil && !c.Override && (!c.Stated || s.merged.Str("frozen") != "true") {
		b = w.view.Builds.Usual(c.Written)
	}
	return b
}

func pushBuild(s *stack, b *revision.Build, file string, path []string) {
	if b.Image == s.merged.Str(path...) {
		return
	}
	pos := diag.Pos{File: file}
	if b.Source != nil {
		pos = b.Source.Get("image").Pos
	}
	builds := &tree.Node{Kind: tree.Map, Key: model.BuildsField, Parent: &tree.Node{}}
	s.push(wrap(builds.Add(&tree.Node{Kind: tree.String, Key: b.Key, Text: b.Image, Pos: pos}), path...))
}
