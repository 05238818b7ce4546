package render

import (
	"bytes"
	"fmt"
	"path"
	"slices"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/argo"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/render/install"
	"fleetgen/pkg/gen/internal/render/workload"
	"fleetgen/pkg/gen/layout"
)

// Layout writes a region's overlay, which holds the objects of its first cluster. Each cluster gets a folder that
// points to the overlay or, where the cluster differs from the first, holds the cluster's own objects.
func (r Renderer) Layout(region *model.Region, clusters []*Folder) []manifest.File {
	overlay := clusters[0]
	overlayDir := layout.OverlayDir(region.Name)
	shared := overlay.Files()
	files := r.place(overlay, shared, overlayDir, "../../"+layout.Base)
	for _, c := range clusters {
		dir := layout.ClusterDir(region.Name, c.Cluster.Name)
		own := shared
		if c != overlay {
			own = c.Files()
		}
		if sameBase(c.Cluster, overlay.Cluster) && slices.EqualFunc(own, shared, sameFile) {
			files = append(files, folder.Kustomization{Resources: []string{"../../../" + overlayDir}}.File(dir))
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

// place puts a folder's files in dir, with a kustomization of them over the base.
func (r Renderer) place(f *Folder, files []manifest.File, dir, base string) []manifest.File {
	k := folder.Kustomization{Namespace: f.Cluster.Namespace}
	if !f.Cluster.ChartOwnsSDKAccount {
		k.Resources = []string{base}
		k.Patches = r.moveBase(f.Cluster.SyncWaves.Access)
	}
	placed := make([]manifest.File, 0, len(files)+1)
	for _, file := range files {
		k.Resources = append(k.Resources, file.Path)
		placed = append(placed, manifest.File{Path: dir + "/" + file.Path, Data: file.Data})
	}
	return append(placed, k.File(dir))
}

// moveBase patches the base into another wave than the project's.
func (r Renderer) moveBase(wave int) []folder.Patch {
	if wave == r.Project.SyncWaves.Access {
		return nil
	}
	var patches []folder.Patch
	for _, o := range workload.SDKAccess("", wave) {
		patches = append(patches, folder.Patch{
			Target: folder.PatchTarget{Kind: o.Kind, Name: o.Name},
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

// keepInGit overrides the repository's own ignore rules. Game projects often ignore release/ or *secret*, and Argo CD
// cannot build an overlay of which a file is missing.
const keepInGit = manifest.Header + `# Argo CD needs every generated file, whatever the repository ignores elsewhere.
!*/
!*.yaml
!*index
!.gitignore
`

// Shared writes what belongs to no region, and returns the objects of out/argocd among it:
// the regions' ApplicationSet, and what installs Agones.
func (r Renderer) Shared(apps []*App) (files []manifest.File, set *manifest.Object, agones []*manifest.Object) {
	p := r.Project
	argoCD, installer := argo.Renderer(r), install.Renderer{Project: p}
	set, agones = argoCD.ApplicationSet(apps), installer.Objects()
	var k folder.Kustomization
	for _, region := range p.Regions {
		k.Resources = append(k.Resources, path.Base(layout.AppProjectFile(region.Name)))
	}
	k.Resources = append(k.Resources, "applicationset.yaml")
	files = []manifest.File{
		manifest.NewFile(layout.Base+"/sdk-access.yaml", workload.SDKAccess("", p.SyncWaves.Access)...),
		folder.Kustomization{Resources: []string{"sdk-access.yaml"}}.File(layout.Base),
		manifest.NewFile(layout.ArgoCD+"/applicationset.yaml", set),
		{Path: ".gitignore", Data: []byte(keepInGit)},
	}
	if len(agones) > 0 {
		k.Resources = append(k.Resources, "agones.yaml")
		files = append(files, manifest.NewFile(layout.ArgoCD+"/agones.yaml", agones...))
	}
	files = append(files, k.File(layout.ArgoCD))
	return slices.Concat(files, installer.RenewalFiles(), argoCD.SettingsFiles()), set, agones
}
