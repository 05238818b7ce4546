package validate

import (
	"maps"
	"path/filepath"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/source"
)

// plain checks manifests that are no project's output: what each Application syncs, and then the rest.
func (v *run) plain(apps []*application, rest []source.Source) error {
	if err := v.checkGiven(manifest.DefaultAgonesVersion); err != nil {
		return err
	}
	all := &source.Input{Sources: slices.Concat(syncedBy(apps), rest)}
	validator, crdFindings := v.validator(check.Options{Expansions: v.expansions}, nil)
	v.result.Findings = append(v.result.Findings, crdFindings...)
	v.count(all.Sources, validator)
	projects := projectsIn(all.Objects())
	sets := setsOf(validator, apps, projects)
	for _, objects := range appliedTogether(rest) {
		sets = append(sets, check.Set{Objects: objects})
	}
	findings := make([]diag.Findings, len(sets))
	parallel.Each(len(sets), func(i int) {
		sets[i].Platform, sets[i].Projects = v.Platform, projects
		findings[i] = validator.Check(sets[i])
	})
	found := slices.Concat(findings...)
	allowForValues(found, syncedBy(apps), rest)
	v.result.Findings = append(v.result.Findings, found...)
	v.result.Checked.Applications = len(apps)
	return nil
}

// syncedBy returns each source once, however many Applications sync it.
func syncedBy(apps []*application) []source.Source {
	var sources []source.Source
	seen := map[*source.Source]bool{}
	for _, app := range apps {
		for _, src := range app.synced {
			if !seen[src] {
				seen[src], sources = true, append(sources, *src)
			}
		}
	}
	return sources
}

// setsOf returns one Set for each Application. Each knows what the others put on the same cluster.
func setsOf(validator *check.Validator, apps []*application, projects map[string]*argocd.AppProject) []check.Set {
	sets, byCluster := make([]check.Set, len(apps)), map[string][]check.Set{}
	for i, app := range apps {
		sets[i].Application, sets[i].Objects = app.Application, app.objects()
		if !app.example {
			sets[i].Project = projects[app.Spec.Project]
		}
		byCluster[app.cluster()] = append(byCluster[app.cluster()], sets[i])
	}
	inventories := map[string]*check.Inventory{}
	for cluster, together := range byCluster {
		inventories[cluster] = validator.Inventory(together)
	}
	for i, app := range apps {
		sets[i].Elsewhere = inventories[app.cluster()]
	}
	return sets
}

// appliedTogether groups objects into what one cluster would get.
//
// Each kustomization or chart stands alone. Plain files go together, unless they repeat
// each other in a way that shows them to be for different clusters: two folders
// that define one object, or files of one folder that are at least half repeats.
func appliedTogether(sources []source.Source) [][]*manifest.Object {
	var alone, folders [][]*manifest.Object
	byFolder := map[string][][]*manifest.Object{}
	for _, src := range sources {
		dir := filepath.Dir(src.Path)
		if src.Kustomized || src.Chart {
			alone = append(alone, src.Objects)
		} else {
			byFolder[dir] = append(byFolder[dir], src.Objects)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(byFolder)) {
		files := byFolder[dir]
		objects := slices.Concat(files...)
		if repeats := repeatsAmong(files); repeats > 1 && 2*repeats >= len(objects) {
			alone = append(alone, files...)
		} else {
			folders = append(folders, objects)
		}
	}
	if repeatsAmong(folders) > 0 {
		return append(alone, folders...)
	}
	return append(alone, slices.Concat(folders...))
}

// repeatsAmong counts the objects that an earlier group defines too.
func repeatsAmong(groups [][]*manifest.Object) int {
	repeats, firstIn := 0, map[manifest.ID]int{}
	for i, group := range groups {
		for _, o := range group {
			if first, seen := firstIn[o.ID()]; !seen {
				firstIn[o.ID()] = i
			} else if first != i && o.Name != "" {
				repeats++
			}
		}
	}
	return repeats
}
