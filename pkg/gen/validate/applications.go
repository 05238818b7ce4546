package validate

import (
	"cmp"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/source"
	"fleetgen/pkg/gen/internal/tree"
)

// application is an Application that is written out, or that an ApplicationSet makes.
type application struct {
	*argocd.Application
	repository *repository
	// from and object are where it is written, and at leads from there to its spec.
	from   *source.Source
	object *manifest.Object
	at     tree.Path
	// example is true if the generator needs a cluster. The Application then has placeholders for its parameters.
	example bool
	// synced is what it syncs from this repository.
	synced []*source.Source
}

// applicationsIn returns the Applications in some sources, and works out which of their URLs mean this repository.
func (f *follower) applicationsIn(sources []*source.Source) []*application {
	var apps []*application
	for _, kind := range []string{"Application", "ApplicationSet"} {
		for _, src := range sources {
			// A file that is named on its own is checked on its own.
			if src.Within == "" || f.projectOf(*src) != "" {
				continue
			}
			for _, o := range src.Objects {
				if o.APIVersion == argocd.Version && o.Kind == kind && !slices.Contains(f.Skip, kind) {
					apps = append(apps, f.applicationsOf(o, src)...)
				}
			}
		}
	}
	return apps
}

// applicationsOf passes over an object that does not decode. Checking it reports why.
func (f *follower) applicationsOf(o *manifest.Object, from *source.Source) []*application {
	var apps []*application
	repo := f.repositoryOf(from.Within)
	add := func(app *argocd.Application, at string, example bool) {
		repo.learnFrom(&app.Spec)
		apps = append(apps, &application{
			Application: app, repository: repo, from: from, object: o, at: tree.ParsePath(at), example: example,
		})
	}
	if o.Kind == "Application" {
		var app argocd.Application
		if len(tree.Decode(o.Node, &app)) == 0 {
			add(&app, "spec", false)
		}
		return apps
	}
	var set argocd.ApplicationSet
	if len(tree.Decode(o.Node, &set)) > 0 {
		return nil
	}
	expansion, files := repo.expand(&set)
	f.expansions[o] = expansion
	for _, file := range files {
		f.settings[file] = true
	}
	if expansion.Partial {
		f.result.Checked.PartlyExpanded++
	}
	for i := range expansion.Applications {
		add(&expansion.Applications[i], "spec.template.spec", false)
	}
	for i, app := range expansion.Examples {
		if !unfilled(app.Spec.Destination.Namespace) {
			add(&expansion.Examples[i], "spec.template.spec", true)
		}
	}
	return apps
}

// unfilled reports whether text still holds a template, a placeholder, or a struct that a template has printed.
func unfilled(text string) bool {
	return strings.ContainsAny(text, "{<$") || strings.Contains(text, "map[")
}

// sourceField returns the path to a field of one of the Application's sources, given its index in source.Of.
func (a *application) sourceField(index int, field ...string) tree.Path {
	switch {
	case a.Spec.SourceHydrator != nil:
		return a.at.To("sourceHydrator", "drySource").To(field...)
	case len(a.Spec.Sources) > 0:
		return a.at.To("sources").At(index).To(field...)
	}
	return a.at.To("source").To(field...)
}

// locatePatches gives a position to the Application's own patches, which are in no file that Kustomize has read.
func (a *application) locatePatches(src *source.Source) {
	if !src.Kustomized {
		return
	}
	index := slices.IndexFunc(source.Of(&a.Spec), func(s argocd.ApplicationSource) bool { return s.Kustomize != nil })
	patches, _ := a.object.Locate(a.sourceField(max(index, 0), "kustomize", "patches"))
	for _, o := range src.Objects {
		o.Node.Walk(func(n *tree.Node) bool {
			n.Pos = cmp.Or(n.Pos, patches)
			return true
		})
		for i := range o.Losses {
			o.Losses[i].Patch = cmp.Or(o.Losses[i].Patch, patches)
		}
	}
}

func (a *application) objects() (objects []*manifest.Object) {
	for _, src := range a.synced {
		objects = append(objects, src.Objects...)
	}
	return objects
}

// cluster names the Application's destination. Argo CD has a built-in name for its own cluster.
func (a *application) cluster() string {
	if a.Spec.Destination.Name == "in-cluster" {
		return "https://kubernetes.default.svc"
	}
	return manifest.CanonicalServer(a.Spec.Destination.Server) + a.Spec.Destination.Name
}

// projectsIn returns the AppProjects by name. One is nil if it does not decode, or is defined in different ways.
func projectsIn(objects []*manifest.Object) map[string]*argocd.AppProject {
	projects, first := map[string]*argocd.AppProject{}, map[string]*manifest.Object{}
	for _, o := range objects {
		if o.APIVersion != argocd.Version || o.Kind != "AppProject" {
			continue
		}
		if first[o.Name] == nil {
			first[o.Name], projects[o.Name] = o, &argocd.AppProject{}
			if len(tree.Decode(o.Node, projects[o.Name])) > 0 {
				projects[o.Name] = nil
			}
		} else if !tree.Equal(first[o.Name].Node.Get("spec"), o.Node.Get("spec")) {
			projects[o.Name] = nil
		}
	}
	return projects
}
