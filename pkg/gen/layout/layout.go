// Package layout names the folders of out/. Paths use forward slashes.
package layout

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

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
	// AllocatorRenewal holds a Job that Argo CD runs when the Agones allocator gets a new address.
	AllocatorRenewal = "allocator-renewal"
	// ArgoCDSettings holds patches for Argo CD's own ConfigMaps, and no manifests.
	ArgoCDSettings = "argocd-settings"
)

const appProjectPrefix = ArgoCD + "/project-"

// OverlayDir is a region's overlay, inside out/.
func OverlayDir(region string) string { return path.Join(Overlays, region) }

// ClusterDir is the folder, inside out/, that a cluster's Application syncs.
func ClusterDir(region, cluster string) string { return path.Join(Clusters, region, cluster) }

// AppProjectFile is a region's AppProject, inside out/.
func AppProjectFile(region string) string { return appProjectPrefix + region + ".yaml" }

// FromRoot turns a path inside out/ into a path from the project's root.
func FromRoot(name string) string { return path.Join(Out, name) }

// RegionOf returns the region that a path inside out/ belongs to, or "" for what all regions share.
func RegionOf(name string) string {
	top, rest, _ := strings.Cut(name, "/")
	if region, _, isFolder := strings.Cut(rest, "/"); isFolder && (top == Overlays || top == Clusters) {
		return region
	}
	if file, ok := strings.CutPrefix(name, appProjectPrefix); ok {
		return strings.TrimSuffix(file, ".yaml")
	}
	return ""
}

// Index is the file inside out/ that records what fleetgen wrote there.
const Index = ".fleetgen-index"

// IsGenerated reports whether generate wrote a folder.
func IsGenerated(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, Index))
	return err == nil
}
