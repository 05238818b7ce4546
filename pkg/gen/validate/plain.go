package validate

import (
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
	v.result.Findings = append(v.result.Findings, slices.Concat(findings...)...)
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
		sets[i].Application = app.Application
		if !app.example {
			sets[i].Project = projects[app.Spec.Project]
		}
		for _, src := range app.synced {
			sets[i].Objects = append(sets[i].Objects, src.Objects...)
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
