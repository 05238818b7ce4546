package gen

import (
	"errors"
	"fmt"
	"io/fs"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/render"
	"fleetgen/pkg/gen/internal/tree"
)

// Deployed is what Argo CD would make of an out/ folder.
type Deployed struct {
	// Argo holds the objects of out/argocd, and Expanded every Application that its ApplicationSets make.
	Argo, Expanded []*manifest.Object
	// Applications[i] syncs Targets[i].
	Applications []argocd.Application
	Targets      []manifest.Target
}

// ReadOutput builds an out/ folder as Argo CD would: its ApplicationSets, and then
// each cluster's kustomization. With an error it still returns what did build.
// A folder that has no out/argocd deploys nothing.
func ReadOutput(out fs.FS) (Deployed, error) {
	d, err := buildArgo(out)
	if err != nil {
		return d, fmt.Errorf("out/argocd: %w", err)
	}
	errs := make([]error, len(d.Targets))
	parallel.Each(len(d.Targets), func(i int) {
		target := &d.Targets[i]
		if target.Objects, errs[i] = overlay.Build(out, target.Dir); errs[i] != nil {
			errs[i] = fmt.Errorf("out/%s: %w", target.Dir, errs[i])
		}
	})
	return d, errors.Join(errs...)
}

// buildArgo builds out/argocd, but no target.
func buildArgo(out fs.FS) (Deployed, error) {
	if _, err := fs.Stat(out, "argocd"); errors.Is(err, fs.ErrNotExist) {
		return Deployed{}, nil
	}
	objects, err := overlay.Build(out, "argocd")
	if err != nil {
		return Deployed{}, err
	}
	return withApplications(objects)
}

// withApplications adds to Argo CD's objects the Applications that their ApplicationSets make. It builds no target.
func withApplications(objects []*manifest.Object) (Deployed, error) {
	d := Deployed{Argo: objects}
	for _, o := range objects {
		if o.Kind != "ApplicationSet" {
			continue
		}
		var set argocd.ApplicationSet
		tree.Decode(o.Node, &set) // validation reports what does not decode
		applications, err := argocd.Expand(&set)
		if err != nil {
			return d, fmt.Errorf("%s: %w", o, err)
		}
		d.add(applications)
		for _, app := range applications {
			d.Expanded = append(d.Expanded, manifest.FromTyped(&app))
		}
	}
	return d, nil
}

// add takes the Applications that sync a cluster's folder, and not those that install Agones.
func (d *Deployed) add(applications []argocd.Application) {
	for _, app := range applications {
		region, cluster := app.Labels[manifest.RegionLabel], app.Labels[manifest.ClusterLabel]
		if region == "" || app.Spec.Source == nil || app.Spec.Source.Path == "" {
			continue
		}
		d.Applications = append(d.Applications, app)
		d.Targets = append(d.Targets, manifest.Target{
			Region: region, Cluster: cluster, Server: app.Spec.Destination.Server, Namespace: app.Spec.Destination.Namespace,
			Application: app.Name, Dir: render.ClusterDir(region, cluster),
		})
	}
}
