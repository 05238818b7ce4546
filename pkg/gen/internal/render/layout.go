package render

import (
	"bytes"
	"fmt"
	"path"
	"slices"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/layout"
)

// kustomization is the part of Kustomize's file that fleetgen writes.
type kustomization struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Namespace  string   `json:"namespace,omitempty"`
	Resources  []string `json:"resources"`
	Patches    []patch  `json:"patches,omitempty"`
}

type patch struct {
	Target patchTarget `json:"target"`
	Patch  string      `json:"patch"`
}

type patchTarget struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

func (k kustomization) file(dir string) manifest.File {
	k.APIVersion, k.Kind = "kustomize.config.k8s.io/v1beta1", "Kustomization"
	k.Resources = append([]string{}, k.Resources...)
	slices.Sort(k.Resources)
	return manifest.NewFile(path.Join(dir, "kustomization.yaml"), manifest.FromTyped(&k))
}

// Layout writes a region's overlay, which holds the objects of its first cluster. Each cluster gets a folder that
// points to the overlay or, where the cluster differs from the first, holds the cluster's own objects.
func (r Renderer) Layout(region *model.Region, clusters []*Folder) []manifest.File {
	overlay := clusters[0]
	overlayDir := layout.OverlayDir(region.Name)
	shared := overlay.encode()
	files := r.place(overlay, shared, overlayDir, "../../"+layout.Base)
	for _, c := range clusters {
		dir := layout.ClusterDir(region.Name, c.Cluster.Name)
		own := shared
		if c != overlay {
			own = c.encode()
		}
		if sameBase(c.Cluster, overlay.Cluster) && slices.EqualFunc(own, shared, sameFile) {
			files = append(files, kustomization{Resources: []string{"../../../" + overlayDir}}.file(dir))
		} else {
			files = append(files, r.place(c, own, dir, "../../../"+layout.Base)...)
		}
	}
	return files
}

func sameFile(a, b manifest.File) bool { return a.Path == b.Path && bytes.Equal(a.Data, b.Data) }

func sameBase(a, b *model.Cluster) bool {
	return a.Namespace == b.Namespace && a.ChartOwnsSDKAccount == b.ChartOwnsSDKAccount &&
		a.SyncWaves.Access == b.SyncWaves.Access
}

func (f *Folder) encode() []manifest.File {
	files := make([]manifest.File, len(f.groups))
	for i, g := range f.groups {
		files[i] = manifest.NewFile(g.file, g.objects...)
	}
	return files
}

// place puts a folder's files in dir, with a kustomization of them over the base.
func (r Renderer) place(f *Folder, files []manifest.File, dir, base string) []manifest.File {
	k := kustomization{Namespace: f.Cluster.Namespace}
	if !f.Cluster.ChartOwnsSDKAccount {
		k.Resources = []string{base}
		k.Patches = r.moveBase(f.Cluster.SyncWaves.Access)
	}
	placed := make([]manifest.File, 0, len(files)+1)
	for _, file := range files {
		k.Resources = append(k.Resources, file.Path)
		placed = append(placed, manifest.File{Path: dir + "/" + file.Path, Data: file.Data})
	}
	return append(placed, k.file(dir))
}

// moveBase patches the base into another wave than the project's.
func (r Renderer) moveBase(wave int) []patch {
	if wave == r.Project.SyncWaves.Access {
		return nil
	}
	var patches []patch
	for _, o := range sdkAccess("", wave) {
		patches = append(patches, patch{
			Target: patchTarget{Kind: o.Kind, Name: o.Name},
			Patch: fmt.Sprintf(`[{"op": "replace", "path": "/metadata/annotations/%s~1%s", "value": "%d"}]`,
				path.Dir(argocd.WaveAnnotation), path.Base(argocd.WaveAnnotation), wave),
		})
	}
	return patches
}

// ProjectFile writes a region's AppProject.
func ProjectFile(region *model.Region, appProject *manifest.Object) manifest.File {
	return manifest.NewFile(layout.AppProjectFile(region.Name), appProject)
}

// Shared writes what belongs to no region, and returns the objects of out/argocd among it:
// the regions' ApplicationSet, and what installs Agones.
func (r Renderer) Shared(apps []*App) (files []manifest.File, set *manifest.Object, install []*manifest.Object) {
	p := r.Project
	set, install = r.applicationSet(apps), r.installObjects()
	var argo kustomization
	for _, region := range p.Regions {
		argo.Resources = append(argo.Resources, path.Base(layout.AppProjectFile(region.Name)))
	}
	argo.Resources = append(argo.Resources, "applicationset.yaml")
	files = []manifest.File{
		manifest.NewFile(layout.Base+"/sdk-access.yaml", sdkAccess("", p.SyncWaves.Access)...),
		kustomization{Resources: []string{"sdk-access.yaml"}}.file(layout.Base),
		manifest.NewFile(layout.ArgoCD+"/applicationset.yaml", set),
	}
	if len(install) > 0 {
		argo.Resources = append(argo.Resources, "agones.yaml")
		files = append(files, manifest.NewFile(layout.ArgoCD+"/agones.yaml", install...))
	}
	files = append(files, argo.file(layout.ArgoCD))
	return slices.Concat(files, r.renewalFiles(), r.settingsFiles()), set, install
}
