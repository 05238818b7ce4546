package validate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/source"
	"fleetgen/pkg/gen/internal/tree"
)

// checkOwners reports the objects that two Applications sync, and those that nothing deploys.
func (f *follower) checkOwners(apps []*application, rest []source.Source) {
	parents := map[string]*application{} // by the file that they sync
	for _, app := range apps {
		for _, src := range app.synced {
			if parents[src.File] == nil && app.from.File != src.File {
				parents[src.File] = app
			}
		}
	}
	type place struct {
		cluster, argoCD string
		id              manifest.ID
	}
	owners := map[place]*application{}
	for _, app := range apps {
		if app.example {
			continue
		}
		argoCD := app.origin(parents)
		for _, o := range app.objects() {
			id := o.ID()
			if id.Namespace = cmp.Or(id.Namespace, app.Spec.Destination.Namespace); manifest.ClusterScoped(o.GroupKind()) {
				id.Namespace = ""
			}
			at := place{app.cluster(), argoCD, id}
			if first := owners[at]; first == nil {
				owners[at] = app
			} else if first.Name != app.Name && o.Name != "" && o.Annotation(argocd.HookAnnotation) == "" {
				f.reportAt(o, source.SharedObject, first.Name+"/"+app.Name,
					fmt.Sprintf("the Applications %q and %q both sync this %s", first.Name, app.Name, o.Kind))
			}
		}
	}
	f.reportUnlisted(apps, rest)
}

// origin returns where the topmost Application above this one is written. Applications of different origins may be
// for different installations of Argo CD, each of which calls its own cluster by the same name.
func (a *application) origin(parents map[string]*application) string {
	for seen := map[*application]bool{}; parents[a.from.File] != nil && !seen[a]; a = parents[a.from.File] {
		seen[a] = true
	}
	if a.from.Chart {
		return fmt.Sprint(a.from.File, a.from.Uses)
	}
	return filepath.Dir(a.from.File)
}

// reportUnlisted reports the files below a kustomization that nothing uses, and the Applications that lie among
// others which something lists, but are not listed themselves.
func (f *follower) reportUnlisted(apps []*application, rest []source.Source) {
	// lists holds the folders from which Applications are listed, and tops the Applications that sync others.
	lists, tops := map[string]bool{}, map[*manifest.Object]bool{}
	for _, app := range apps {
		for _, src := range app.synced {
			if slices.ContainsFunc(src.Objects, isApplication) {
				lists[filepath.Dir(src.File)], tops[app.object] = true, true
			}
		}
	}
	for _, src := range rest {
		if src.Kustomized && slices.ContainsFunc(src.Objects, isApplication) {
			lists[filepath.Dir(src.File)] = true
		}
	}
	for _, src := range rest {
		amongListed := false
		for dir := src.File; dir != filepath.Dir(dir) && !src.Kustomized && !src.Chart; dir = filepath.Dir(dir) {
			amongListed = amongListed || lists[dir]
		}
		for _, o := range src.Objects {
			// The Application at the top of a repository is applied by hand.
			if isApplication(o) && amongListed && !tops[o] {
				f.reportAt(o, source.Unlisted, "", "other Applications here are listed, but nothing lists this one")
			}
		}
		isArgo := func(o *manifest.Object) bool { return o.APIVersion == argocd.Version }
		if src.Unused && !src.Chart && len(src.Objects) > 0 && !slices.ContainsFunc(src.Objects, isArgo) {
			f.report(source.UnusedFile(src.Path))
		}
	}
}

func (f *follower) reportAt(o *manifest.Object, rule diag.Rule, cause, message string) {
	finding := findingAt(rule, o, tree.Path{"metadata", "name"}, message)
	finding.Cause = cause
	f.report(finding)
}

func isApplication(o *manifest.Object) bool {
	return o.APIVersion == argocd.Version && (o.Kind == "Application" || o.Kind == "ApplicationSet")
}
