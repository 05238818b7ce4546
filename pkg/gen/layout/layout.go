// Package layout names the folders of out/. Paths use forward slashes.
package layout

import "path"

// Out is the output folder, in the project's root.
const Out = "out"

// The folders inside out/.
const (
	// Base holds what the Agones SDK needs in every game namespace.
	Base = "base"
	// Overlays has a kustomization for each region.
	Overlays = "overlays"
	// Clusters has the kustomization that each cluster's Application syncs.
	Clusters = "clusters"
	// ArgoCD holds the AppProjects and ApplicationSets.
	ArgoCD = "argocd"
	// ArgoCDSettings holds patches for Argo CD's own ConfigMaps, and no manifests.
	ArgoCDSettings = "argocd-settings"
)

// OverlayDir is a region's overlay, inside out/.
func OverlayDir(region string) string { return path.Join(Overlays, region) }

// ClusterDir is the folder, inside out/, that a cluster's Application syncs.
func ClusterDir(region, cluster string) string { return path.Join(Clusters, region, cluster) }

// AppProjectFile is a region's AppProject, inside out/.
func AppProjectFile(region string) string { return ArgoCD + "/project-" + region + ".yaml" }

// FromRoot turns a path inside out/ into a path from the project's root.
func FromRoot(name string) string { return path.Join(Out, name) }
