package render

import "fleetgen/pkg/gen/manifest"

// settingsFiles writes out/argocd-settings.
func (Renderer) settingsFiles() []manifest.File { return nil }
