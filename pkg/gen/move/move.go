package move

import (
	"cmp"
	"maps"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/edit"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// Frozen is why a container of a frozen workload is skipped.
const Frozen = "frozen"

// Request says what a command asks for, beyond the revisions themselves.
type Request struct {
	// Choose returns the image that the command asks for in a container, or "". It may be nil.
	Choose func(model.Build) string
	// Workloads are what the command names. A workload stands for its sidecars only in a rollback.
	Workloads []string
	// Back is true for a rollback, which restores entries as they were, and leaves pins alone.
	Back bool
	// ListUnchanged also lists the containers that already run what Choose gives them.
	ListUnchanged bool
}

// Try resolves some regions as they would be on other entries, and changes nothing.
func (c *Change) Try(
	entries map[string]revision.Entry, add ...*revision.Revision,
) (*model.Project, diag.Findings, error) {
	store := c.Store.Clone()
	for _, r := range add {
		store.Add(r)
	}
	for region, entry := range entries {
		store.Put(region, entry)
	}
	return c.Project.Resolve(c.Model, store, slices.AppendSeq([]string{}, maps.Keys(entries)))
}

// Move puts targets on entries, whose revisions are in the store. A region keeps its registry and the builds of its
// frozen workloads, and drains the fleets that its new revision lacks.
func (c *Change) Move(entries map[string]revision.Entry, request Request) error {
	tried, _, err := c.Try(entries)
	if err != nil {
		return err
	}
	for _, after := range tried.ByWave() {
		row := c.rows[after.Name]
		a := arrival{Change: c, Request: request, row: row, old: c.Store.Current(after.Name)}
		a.entry.Revision, a.old.Builds = after.Revision, slices.Clone(a.old.Builds)
		before := c.Model.Region(after.Name)
		a.containers(before, after)
		a.drain(before, after)
		a.listUnreached(after)
		c.Store.Put(after.Name, a.old)
		c.Store.Put(after.Name, a.entry)

		row.From, row.To = a.old.Revision, after.Revision
		for _, e := range c.Store.Get(row.To).EditsSince(c.Store.Get(row.From), after.Environment) {
			// A fleet or service that has left the input does not come back with a revision.
			path := tree.ParsePath(e.Path)
			isWorkload := len(path) == 2 && (path[0] == "fleets" || path[0] == "services")
			if !isWorkload || c.Model.Input.Has(path...) {
				row.Edits = append(row.Edits, e.Path)
			}
		}
	}
	return nil
}

// arrival works out how one region runs its new revision.
type arrival struct {
	*Change
	Request
	row *Region
	// old is what the region ran, and entry is what it will run. If the move deletes a pin, old gets the pin's build,
	// so that a rollback restores that build.
	old, entry revision.Entry
}

func (a *arrival) note(m Move) {
	m.Region = a.row.Name
	a.row.buildsChanged = a.row.buildsChanged || m.Changes()
	for _, other := range slices.Backward(a.Moves) { // the clusters of a region mostly move alike
		if other.Region != m.Region {
			break
		}
		if other.Workload == m.Workload && other.To == m.To && other.Skipped == m.Skipped &&
			slices.Equal(other.From, m.From) {
			return
		}
	}
	a.Moves = append(a.Moves, m)
}

func (a *arrival) chosen(b model.Build) string {
	if a.Choose == nil {
		return ""
	}
	return a.Choose(b)
}

func (a *arrival) containers(before, after *model.Region) {
	was, will := before.BuildsByKey(), after.BuildsByKey()
	for _, key := range slices.Sorted(maps.Keys(will)) {
		for _, next := range will[key] {
			i := slices.IndexFunc(was[key], func(b model.Build) bool { return b.Cluster == next.Cluster })
			switch {
			case !next.TakesBuilds():
			case i < 0 || !was[key][i].TakesBuilds():
				a.keep(next, next.Unpinned)
				a.note(Move{Workload: key, To: next.Image})
			default:
				a.container(was[key][i], next)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(was)) {
		if b := was[key][0]; will[key] == nil && b.TakesBuilds() && (b.Kind != "Fleet" || will[b.Owner.Key] != nil) {
			a.note(Move{Workload: key, From: model.Images(was[key])})
		}
	}
}

// container decides which image one container runs, given what it runs now and what its new revision has.
func (a *arrival) container(now, next model.Build) {
	m, image := Move{Workload: now.Workload, From: []string{now.Image}}, next.Unpinned
	named := slices.Contains(a.Workloads, now.Workload) || a.Back && slices.Contains(a.Workloads, now.Owner.Key)
	edited, chosen := now.Choice.Container != next.Choice.Container, a.chosen(now)
	asked := chosen != "" || edited || now.Revised != next.Revised
	if a.Back {
		asked = image != now.Unpinned && (len(a.Workloads) == 0 || named)
	}
	switch {
	case !asked:
		a.keep(next, now.Unpinned)
		return
	case now.Owner.Frozen && !named && (!edited || !next.Stated || a.Back):
		m.Skipped, image = Frozen, now.Unpinned
	case a.Back && now.Pinned:
		m.Skipped = "its pin wins; delete the pin to let it go back"
	case named && chosen != "":
		image = chosen
	case !a.Back && registry(now.Written) == registry(next.Written) && registry(now.Image) != registry(image):
		from, to := manifest.SplitImage(now.Image), manifest.SplitImage(image)
		if image = from.Repository + to.Version; from.Base() != to.Base() {
			m.Skipped, image = "it runs a repository of another name and registry; name the workload to move it", now.Unpinned
		}
	}
	a.keep(next, image)
	if m.Skipped == "" {
		m.To = image
		if now.Pinned {
			a.old.Builds.Set(revision.Build{Container: now.Choice.Container, Image: now.Image})
			a.obsolete = append(a.obsolete, edit.Change{Path: tree.Path{"images", a.row.Name, now.Workload}, Delete: true})
		}
	}
	if m.Changes() || m.Skipped == "" && a.ListUnchanged || m.Skipped != "" && cmp.Or(chosen, next.Unpinned) != now.Image {
		a.note(m)
	}
}

func registry(image string) string { return manifest.SplitImage(image).Registry() }

// keep makes the region's entry give a container an image, unless the revision gives that image already.
func (a *arrival) keep(next model.Build, image string) {
	if image != next.Revised && image != "" {
		a.entry.Builds.Set(revision.Build{Container: next.Choice.Container, Image: image})
	}
}

// drain keeps each fleet that the new revision lacks, as it was and with no idle servers.
func (a *arrival) drain(before, after *model.Region) {
	serves := func(f *model.Fleet) bool { return f.State != model.Draining }
	for _, cluster := range before.Clusters {
		next := after.Cluster(cluster.Name)
		for _, f := range cluster.Fleets {
			if f.CanaryOf != "" || next == nil || next.Fleet(f.Key) != nil {
				continue
			}
			if a.entry.Draining == nil {
				a.entry.Draining = map[string]string{}
			}
			a.entry.Draining[f.Key] = cmp.Or(a.old.Draining[f.Key], a.old.Revision)
			// A Partial cluster lacks a fleet because of a mistake, which generating reports.
			a.row.Emptied = a.row.Emptied || serves(f) && !next.Partial && !slices.ContainsFunc(next.Fleets, serves)
		}
	}
	a.row.Drained = slices.Sorted(maps.Keys(a.entry.Draining))
}

// listUnreached lists the containers that run a repository of the promotion, and take no build from a revision.
func (a *arrival) listUnreached(region *model.Region) {
	check := func(b model.Build, why string) {
		if image := a.chosen(b); image != "" && image != b.Image {
			a.note(Move{Workload: b.Workload, From: []string{b.Image}, Skipped: why})
		}
	}
	for _, b := range region.Builds() {
		if b.CanaryOf != "" {
			check(b, "a canary runs its canary.image")
		} else if b.Raw {
			check(b, "a container under pod takes no build; move it to sidecars")
		}
	}
	for _, b := range region.ObjectBuilds() {
		check(b, "a container under objects takes no build; edit its image")
	}
}
