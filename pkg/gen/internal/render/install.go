package render

import (
	"fleetgen/pkg/gen/api/argocd"
	"fleetgen/pkg/gen/manifest"
)

// installObjects is the AppProject and the ApplicationSet that install Agones, if any cluster asks for that.
func (Renderer) installObjects() []*manifest.Object { return nil }

// retry is how the regions' Applications retry a failed sync.
func (Renderer) retry() *argocd.RetryStrategy { return &argocd.RetryStrategy{Limit: 5, Refresh: true} }
