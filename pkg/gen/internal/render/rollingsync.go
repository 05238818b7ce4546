package render

import "fleetgen/pkg/gen/api/argocd"

// rollingSync orders the regions by wave, if the project asks for that.
func (Renderer) rollingSync() *argocd.ApplicationSetStrategy { return nil }
