package retire

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/edit"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// scope is the path of the region or the cluster that was named or, for every region, of the fleet.
func (r *retirement) scope() tree.Path {
	switch {
	case r.Region == "":
		return tree.Path{"fleets", r.Fleet}
	case r.Cluster == "":
		return tree.Path{"regions", r.Region}
	}
	return tree.Path{"regions", r.Region, "clusters", r.Cluster}
}

// layers returns the path of the site's fleet in each layer, by model.Layer. A canary is a field of its fleet.
func (s site) layers() []tree.Path {
	fleet := tree.Path{"fleets", s.fleets[0].Key}
	if stable := s.fleets[0].CanaryOf; stable != "" {
		fleet = tree.Path{"fleets", stable, "canary"}
	}
	region := tree.Path{"regions", s.region.Name}
	environment, cluster := tree.Path{"environments", s.region.Environment}, region.To("clusters", s.cluster.Name)
	return []tree.Path{fleet, environment.To(fleet...), region.To(fleet...), cluster.To(fleet...)}
}

// firstLayer is the earliest layer that an edit to the fleet may touch without reaching beyond what was named.
func (r *retirement) firstLayer() model.Layer {
	switch {
	case r.Region == "":
		return model.SharedLayer
	case r.Cluster == "" && len(r.sites) == len(r.sites[0].region.Clusters):
		return model.RegionLayer
	}
	return model.ClusterLayer
}

// setState returns the changes that give the subject a state, each in the layer whose state counts.
func (r *retirement) setState(state model.State) []edit.Change {
	paths := []tree.Path{r.scope()}
	if r.Fleet != "" {
		paths = nil
		for _, s := range r.sites {
			paths = append(paths, r.statePath(s))
		}
	}
	return r.setStateAt(paths, state)
}

func (r *retirement) setStateAt(paths []tree.Path, state model.State) (changes []edit.Change) {
	for _, p := range distinct(slices.Clone(paths)) {
		n, _ := r.model.Input.Nearest(p)
		changes = append(changes, edit.Change{Path: p.To("state"), Value: string(state), Home: homeOf(n)})
	}
	return changes
}

// undoDrain returns the changes that take the subject's own drain back.
// A state is deleted, unless that would uncover an earlier layer's state, such as a fleet that is absent elsewhere.
func (r *retirement) undoDrain() []edit.Change {
	stateAt := func(p tree.Path) model.State { return model.State(r.model.Input.Str(p.To("state")...)) }
	if r.Fleet == "" && stateAt(r.scope()) == model.Draining {
		return []edit.Change{{Path: r.scope().To("state"), Delete: true}}
	} else if r.Fleet == "" {
		return nil
	}
	var deleted, activated []tree.Path
	for _, s := range r.sites {
		inherited := model.Active
		for i, layer := range s.layers() {
			switch state := stateAt(layer); {
			case state == model.Draining && model.Layer(i) >= r.firstLayer() && inherited == model.Active:
				deleted = append(deleted, layer)
			case state == model.Draining && model.Layer(i) >= r.firstLayer():
				activated, inherited = append(activated, layer), model.Active
			case state != "":
				inherited = state
			}
		}
		if inherited == model.Draining {
			activated = append(activated, r.statePath(s))
		}
	}
	changes := r.setStateAt(activated, model.Active)
	for _, p := range distinct(deleted) {
		if !slices.ContainsFunc(activated, func(other tree.Path) bool { return slices.Equal(other, p) }) {
			changes = append(changes, edit.Change{Path: p.To("state"), Delete: true})
		}
	}
	return changes
}

// statePath says where to write the fleet's state: in the last editable layer that has a state for the fleet, or else
// in the first editable layer that may name the fleet.
func (r *retirement) statePath(s site) tree.Path {
	var chosen tree.Path
	for _, layer := range s.layers()[r.firstLayer():] {
		switch n := r.model.Input.Get(layer...); {
		case n != nil && n.Kind == tree.Null:
			chosen = nil
		case n.Get("state") != nil, chosen == nil && (n != nil || r.Region != ""):
			chosen = layer
		}
	}
	return chosen
}

// homeOf returns the file of regions/ in which n, or else its nearest parent, was written. A new line goes there.
func homeOf(n *tree.Node) string {
	for ; n.Parent != nil; n = n.Parent {
		if path.Dir(n.Pos.File) == gen.InputDir {
			return n.Pos.File
		}
	}
	return ""
}

func distinct(paths []tree.Path) []tree.Path {
	slices.SortFunc(paths, slices.Compare)
	return slices.CompactFunc(paths, slices.Equal)
}

// remove deletes the subject's definition or, where other input builds on that, makes it absent. It reports which.
func (r *retirement) remove(d gen.Draft) (next gen.Draft, deleted bool, refusal diag.Findings) {
	var definitions []edit.Change
	ownFile := r.ownFile()
	for _, p := range r.definitions() {
		definitions = append(definitions, edit.Change{Path: p, Delete: true, Home: ownFile})
	}
	// A waiver that cannot be deleted is only unused, which generate says.
	d, _ = d.Apply(r.waivers()...)
	d, _ = d.Apply(r.failovers()...) // and generate reports an entry that is left
	d, _ = d.Apply(r.scales()...)    // and a size for nothing is ignored
	pins := r.pins(d.Input)
	if next, refusal = d.Apply(slices.Concat(pins, definitions)...); refusal == nil && len(definitions) > 0 {
		return next.TidyPins(), true, nil
	}
	if next, refusal = d.Apply(r.setState(model.Absent)...); refusal != nil {
		return d, false, refusal
	}
	next, _ = next.Apply(pins...) // the pin of something absent does no harm
	return next.TidyPins(), false, nil
}

// definitions lists the paths at which the input defines the subject. It is nil if other regions use the definition.
func (r *retirement) definitions() []tree.Path {
	if r.Fleet == "" {
		return []tree.Path{r.scope()}
	}
	var paths []tree.Path
	for _, s := range r.sites {
		layers := s.layers()
		if slices.ContainsFunc(layers[:r.firstLayer()], func(p tree.Path) bool { return r.model.Input.Has(p...) }) {
			return nil
		}
		paths = append(paths, layers[r.firstLayer():]...)
	}
	if r.Region == "" {
		// A layer that only switches the fleet off would now name a fleet that does not exist.
		fleet := r.sites[0].layers()[model.SharedLayer]
		scopes := r.model.Input.Get("environments").Children()
		for _, region := range r.model.Input.Get("regions").Children() {
			scopes = slices.Concat(scopes, []*tree.Node{region}, region.Get("clusters").Children())
		}
		for _, scope := range scopes {
			paths = append(paths, scope.Path().To(fleet...))
		}
	}
	return distinct(paths)
}

// ownFile is the file named after the region, if the whole region is removed.
// It is deleted with the region only if git has it. Otherwise just the region is cut out of it.
func (r *retirement) ownFile() string {
	for name := range r.committed {
		if r.Fleet == "" && r.Cluster == "" && strings.TrimSuffix(name, path.Ext(name)) == gen.InputDir+"/"+r.Region {
			return name
		}
	}
	return ""
}

// pins lists the pins and the hold that name nothing once the subject is gone.
func (r *retirement) pins(input *tree.Node) []edit.Change {
	if r.Fleet == "" && r.Cluster == "" {
		return []edit.Change{
			{Path: tree.Path{"images", r.Region}, Delete: true}, {Path: tree.Path{"holds", r.Region}, Delete: true},
		}
	}
	var changes []edit.Change
	for _, region := range input.Get("images").Children() {
		for _, pin := range region.Kids {
			if r.endsIn(region.Key, pin.Key) {
				changes = append(changes, edit.Change{Path: pin.Path(), Delete: true})
			}
		}
	}
	return changes
}

// scales lists what `scale` has set for the subject, so that a later fleet or region of its name starts afresh.
func (r *retirement) scales() (changes []edit.Change) {
	for _, region := range r.model.Input.Get("scale").Children() {
		ends := r.Fleet != "" && region.Has(r.Fleet) && r.endsIn(region.Key, r.Fleet)
		if r.Subject == (Subject{Region: region.Key}) || ends && len(region.Kids) == 1 {
			changes = append(changes, edit.Change{Path: region.Path(), Delete: true, Home: model.ScaleFile(region.Key)})
		} else if ends {
			changes = append(changes, edit.Change{Path: region.Path().To(r.Fleet), Delete: true})
		}
	}
	return changes
}

// endsIn reports whether the retirement takes the last of a workload from a region.
func (r *retirement) endsIn(name, workload string) bool {
	owner, _, _ := strings.Cut(workload, "/") // a sidecar's pin is called FLEET/SIDECAR
	if r.Region == "" {
		return owner == r.Fleet
	}
	region := r.model.Region(name)
	if name != r.Region || region == nil || len(region.Images(workload)) == 0 || r.Fleet != "" && owner != r.Fleet {
		return false
	}
	return r.Cluster == "" || !slices.ContainsFunc(region.Builds(), func(b model.Build) bool {
		return b.Workload == workload && b.Cluster != r.Cluster
	})
}

// waivers lists the waivers that cover only the subject, the last first so that their indexes hold.
func (r *retirement) waivers() []edit.Change {
	var changes []edit.Change
	for i, w := range slices.Backward(r.model.Waivers) {
		own := w.Region == r.Region && r.Cluster == ""
		if r.Fleet != "" {
			name := r.sites[0].fleets[0].Name
			named := slices.Contains([]string{"Fleet/" + name, "FleetAutoscaler/" + name, name}, w.Object)
			own = named && r.endsIn(w.Region, r.Fleet)
		}
		if own {
			changes = append(changes, edit.Change{Path: tree.Path{"project", "waivers", strconv.Itoa(i)}, Delete: true})
		}
	}
	return changes
}

// failovers lists the entries that send other regions' allocations to a region that is removed.
func (r *retirement) failovers() []edit.Change {
	var changes []edit.Change
	for _, region := range r.model.Input.Get("regions").Children() {
		for _, entry := range region.Get("failover").Children() {
			if r.Fleet == "" && r.Cluster == "" && entry.Text == r.Region {
				changes = append(changes, edit.Change{Path: entry.Path(), Delete: true})
			}
		}
	}
	return changes
}
