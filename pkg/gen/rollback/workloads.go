package rollback

import (
	"maps"
	"slices"
	"strings"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/move"
)

// states has, for each workload and sidecar of a region, a text that changes whenever it does.
type states map[string]string

func statesOf(m *model.Project, region *model.Region) states {
	s, templates := states{}, gen.Templates(m, region)
	for _, b := range region.Builds() {
		if b.Workload == b.Owner.Key {
			s[b.Workload] += templates[gen.TemplateKey(b.Cluster, b.Kind, b.Owner.Name)]
		} else {
			s[b.Workload] += b.Image
		}
	}
	return s
}

// undoing is one region's rollback of some workloads.
type undoing struct {
	region *model.Region
	// want starts as the region's states, and ends as they must be after the rollback.
	want states
	// pending are the named workloads whose last change has not been found yet.
	pending []string
	// next is the region's revision, with the workloads that have been found as they were.
	next *revision.Revision
	// passed are the revisions that have been looked at, newest first.
	passed []string
}

// someWorkloads undoes the last change of each named workload: the workload's builds, own entries and configs. Each
// region gets a new revision, in which nothing else changes.
func (r *rollback) someWorkloads() (diag.Findings, error) {
	all, known := map[string]*undoing{}, map[string]bool{}
	for _, region := range r.targets {
		u := &undoing{region: region, want: statesOf(r.Model, region), next: r.Store.Get(region.Revision)}
		u.pending = slices.DeleteFunc(slices.Clone(r.Workloads), func(name string) bool { return u.want[name] == "" })
		u.passed, all[region.Name] = []string{region.Revision}, u
		for name := range u.want {
			known[name] = true
		}
	}
	for _, name := range r.Workloads {
		if !known[name] && len(all) > 0 {
			return lookup.Unknown("fleet or service", name, slices.Collect(maps.Keys(known))), nil
		}
	}
	if err := r.search(all); err != nil {
		return nil, err
	}
	for name, u := range all {
		if r.left[name] == nil {
			r.Row(name).Skipped = "no earlier revision that is not withdrawn changes " + strings.Join(r.Workloads, " or ")
			continue
		}
		if u.next.Name == u.region.Revision {
			return entangled(name, r.Workloads[0]), nil
		}
		r.Store.Add(u.next)
		r.entries[name] = revision.Entry{Revision: u.next.Name}
		r.left[name] = slices.DeleteFunc(r.left[name], func(left string) bool { return left == u.next.Name })
	}
	if err := r.Move(r.entries, move.Request{Back: true, Workloads: r.Workloads}); err != nil {
		return nil, err
	}
	after, _, err := r.Project.Resolve(r.Model, r.Store, slices.AppendSeq([]string{}, maps.Keys(r.entries)))
	if err != nil {
		return nil, err
	}
	for _, region := range after.Regions {
		got, want := statesOf(after, region), all[region.Name].want
		for _, key := range slices.Sorted(maps.Keys(want)) {
			if want[key] != "" && got[key] != want[key] {
				return entangled(region.Name, key), nil
			}
		}
	}
	return nil, nil
}

func entangled(region, workload string) diag.Findings {
	return refuse("name every workload that shares the edit, or name none, to roll back the whole region",
		"in %s, %s shares an edit with other workloads, through allFleets, extends or a config", region, workload)
}

// search goes back through all the regions' records together, so that each step resolves the project once.
func (r *rollback) search(all map[string]*undoing) error {
	for depth, more := 1, true; more; depth++ {
		entries := map[string]revision.Entry{}
		more = false
		for name, u := range all {
			if record := r.Store.Records[name].Entries; len(u.pending) > 0 && depth < len(record) {
				if more = true; r.Store.Good(record[depth].Revision) {
					entries[name] = revision.Entry{Revision: record[depth].Revision, Builds: record[depth].Builds}
				}
			}
		}
		then, _, err := r.Try(entries)
		if err != nil {
			return err
		}
		for _, earlier := range then.Regions {
			u, was := all[earlier.Name], statesOf(then, earlier)
			changed := slices.DeleteFunc(slices.Clone(u.pending), func(name string) bool { return was[name] == u.want[name] })
			for _, name := range changed {
				u.restore(name, earlier, r.Store.Get(earlier.Revision), was)
				r.left[earlier.Name] = slices.Clone(u.passed)
			}
			u.pending = slices.DeleteFunc(u.pending, func(name string) bool { return slices.Contains(changed, name) })
			u.passed = append(u.passed, earlier.Revision)
		}
	}
	return nil
}

// restore gives the next revision one workload, or one sidecar's build, as an earlier revision has it.
func (u *undoing) restore(name string, earlier *model.Region, stored *revision.Revision, was states) {
	owner, _, isSidecar := strings.Cut(name, "/")
	concerned := func(key string) bool { return key == name || strings.HasPrefix(key, name+"/") }
	builds, current := slices.Clone(u.next.Builds), u.region.BuildsByKey()
	used := map[string]bool{}
	for _, b := range earlier.Builds() {
		if !concerned(b.Workload) || !b.TakesBuilds() {
			continue
		}
		maps.Copy(used, model.ConfigReferences(b.Owner.Source))
		builds.Set(revision.Build{Container: b.Choice.Container, Image: b.Unpinned, Frozen: b.Owner.Frozen})
		if old := stored.Builds.Find(b.Choice.Container); old != nil && old.Image == b.Unpinned {
			builds.Set(*old)
		}
		// The input's image may have been edited in a place that stays as it is, such as allFleets.
		for _, now := range current[b.Workload] {
			if now.Cluster == b.Cluster && now.Choice.Container != b.Choice.Container {
				builds.Set(revision.Build{Container: now.Choice.Container, Image: b.Unpinned, Frozen: b.Owner.Frozen})
			}
		}
	}
	var configs []string
	for _, cluster := range earlier.Clusters {
		for _, config := range cluster.Configs {
			if used[config.Key] || used[config.Name] {
				configs = append(configs, config.Key)
			}
		}
	}
	if u.next = u.next.With(builds); !isSidecar {
		u.next = u.next.WithWorkload(stored, name, configs)
	}
	u.next.Number, u.next.Parent = stored.Number, u.region.Revision
	for key := range u.want {
		if concerned(key) {
			u.want[key] = was[key]
		} else if key == owner || key == owner+"-canary" {
			u.want[key] = "" // it changes with the workload, and may do so in any way
		}
	}
}
