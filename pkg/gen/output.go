package gen

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/appset"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/deployed/outdir"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/pkg/gen/layout"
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
	d, err := ReadArgo(out)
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

// ReadArgo builds out/argocd, but no target.
func ReadArgo(out fs.FS) (Deployed, error) {
	if _, err := fs.Stat(out, layout.ArgoCD); errors.Is(err, fs.ErrNotExist) {
		return Deployed{}, nil
	}
	objects, err := overlay.Build(out, layout.ArgoCD)
	if err != nil {
		return Deployed{}, err
	}
	return ExpandArgo(objects)
}

// ExpandArgo adds to Argo CD's objects the Applications that their ApplicationSets make. It builds no target.
func ExpandArgo(objects []*manifest.Object) (Deployed, error) {
	d := Deployed{Argo: objects}
	for _, o := range objects {
		if o.Kind != "ApplicationSet" {
			continue
		}
		var set argocd.ApplicationSet
		tree.Decode(o.Node, &set) // validation reports what does not decode
		applications, err := appset.Expand(&set)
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
			Application: app.Name, Dir: layout.ClusterDir(region, cluster), Sync: &app.Spec,
		})
	}
}

// OutputAt returns a project whose out/ is this one's at a commit or, for "", on disk. It stays as it is until done.
func (p *Project) OutputAt(ctx context.Context, commit string) (at *Project, done func(), err error) {
	if commit == "" {
		unlock, err := outdir.Lock(ctx, p.Root)
		return p, unlock, err
	}
	dir, err := os.MkdirTemp("", "fleetgen-out-")
	if err != nil {
		return nil, nil, err
	}
	done = func() { _ = os.RemoveAll(dir) }
	if err := gitref.Extract(ctx, p.Root, commit, layout.Out, dir); err != nil {
		done()
		return nil, nil, err
	}
	return &Project{Root: dir, Limits: p.Limits}, done, nil
}
