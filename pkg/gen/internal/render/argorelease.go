package render

import (
	"slices"

	"fleetgen/pkg/gen/internal/api/argocd"
)

// fitProject leaves out the fields of an AppProject that the project's Argo CD lacks, and would refuse.
func (r Renderer) fitProject(spec argocd.AppProjectSpec) argocd.AppProjectSpec {
	release := r.Project.ArgoCD.Version
	if !release.Has(argocd.NamedClusterResources) {
		var kinds []argocd.ClusterResourceRestrictionItem
		for _, item := range spec.ClusterResourceWhitelist {
			item.Name = ""
			if !slices.Contains(kinds, item) {
				kinds = append(kinds, item)
			}
		}
		spec.ClusterResourceWhitelist = kinds
	}
	if !release.Has(argocd.WindowDescription) {
		for i := range spec.SyncWindows {
			spec.SyncWindows[i].Description = ""
		}
	}
	return spec
}

// installRetry is how the Application that installs Agones retries a failed sync.
func (r Renderer) installRetry() *argocd.RetryStrategy {
	// A new commit is synced only at the next retry, so the pauses stay short. Argo CD's own grow to minutes.
	retry := &argocd.RetryStrategy{Limit: -1, Refresh: true, Backoff: &argocd.Backoff{Duration: "3s", MaxDuration: "20s"}}
	// Without refresh, retries stay on one commit, so with no limit they would keep out the commit that mends it.
	if !r.Project.ArgoCD.Version.Has(argocd.RetryRefresh) {
		retry.Limit, retry.Refresh = 30, false
	}
	return retry
}
