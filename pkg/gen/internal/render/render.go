// Package render turns the model into Kubernetes objects and the files of out/. It does no I/O.
package render

import (
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/argo"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/render/install"
	"fleetgen/pkg/gen/internal/render/release"
	"fleetgen/pkg/gen/internal/render/workload"
)

// Renderer renders one project.
type Renderer argo.Renderer

type (
	// Folder is one cluster's objects.
	Folder = folder.Folder
	// App is one element of the ApplicationSet's list.
	App = argo.App
)

// Render renders everything that runs on one cluster.
func (r Renderer) Render(region *model.Region, c *model.Cluster) *Folder {
	f := &Folder{Project: r.Project, Region: region, Cluster: c}
	order := release.OrderOf(f)
	fleets := workload.Render(f, order)
	release.Render(f, order, fleets)
	install.Check(f)
	return f
}

// AppProject renders the AppProject of a region, whose clusters have been rendered.
func (r Renderer) AppProject(region *model.Region, clusters []*Folder) *manifest.Object {
	return argo.Renderer(r).AppProject(region, clusters)
}

// App describes the Application of a rendered cluster.
func (r Renderer) App(region *model.Region, f *Folder) *App { return argo.Renderer(r).App(region, f) }

// Application is what Argo CD will make of an App.
func (r Renderer) Application(app *App) *manifest.Object { return argo.Renderer(r).Application(app) }

// Rules lists the rules of this stage, which find mistakes that show only in rendered objects.
func Rules() []diag.Rule { return slices.Concat(workload.Rules(), release.Rules(), install.Rules()) }
