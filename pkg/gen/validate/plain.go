package validate

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/kubeschema"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/source"
	"fleetgen/pkg/gen/internal/tree"
)

// plain checks manifests that are no project's output: what each Application syncs, and then the rest.
func (v *run) plain(apps []*application, rest []source.Source) error {
	if err := v.checkGiven(manifest.DefaultAgonesVersion); err != nil {
		return err
	}
	all := &source.Input{Sources: slices.Concat(syncedBy(apps), rest)}
	// A repository holds other projects' kinds, and its clusters may have any feature gate.
	isRepository := slices.ContainsFunc(all.Sources, func(src source.Source) bool { return src.Within != "" })
	validator, crdFindings := v.validator(check.Options{Expansions: v.expansions, SkipUnknown: isRepository}, nil)
	v.count(all.Sources, validator)
	v.reportSkipped(all.Objects(), validator)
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
	found := append(slices.Concat(findings...), crdFindings...)
	allowForValues(found, syncedBy(apps), rest)
	// A file that its kustomization does not use may be a patch, which need not be a whole object.
	unused := map[string]bool{}
	for _, src := range rest {
		unused[filepath.ToSlash(src.Path)] = src.Unused
	}
	gatesUnknown := isRepository && len(v.Platform.FeatureGates) == 0 && v.Platform.Versions.Agones == ""
	for i, f := range found {
		incomplete := f.Rule == "missing-field" || f.Rule == "invalid-crd"
		if incomplete && unused[f.File] || f.Rule == diag.FeatureGate && gatesUnknown {
			found[i].Severity = diag.Warning
		}
	}
	v.report(found...)
	v.result.Checked.Applications = len(apps)
	return nil
}

// reportSkipped reports each kind that is left unchecked although no flag says so. The finding is an error if the
// kind cannot exist, or if no object at all was checked.
func (v *run) reportSkipped(objects []*manifest.Object, validator *check.Validator) {
	for _, o := range objects {
		if v.SkipUnknown || slices.Contains(v.Skip, o.Kind) || !validator.Skips(o) {
			continue
		}
		message := fmt.Sprintf("there is no schema for %s in %s", o.Kind, o.APIVersion)
		finding := findingAt(source.NotChecked, o, tree.Path{"kind"}, message).
			WithRemedy("give its CRD with --crds, or pass --skip-unknown")
		finding.Cause = message
		if kubeschema.KnowsEveryKind(o.APIVersion) {
			finding.Rule, finding.Severity, finding.Remedy = diag.UnknownKind, diag.Error, "correct the kind or apiVersion"
		} else if v.result.Checked.Objects == 0 {
			finding.Severity = diag.Error
		}
		v.report(finding)
	}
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
