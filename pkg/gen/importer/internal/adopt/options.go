package adopt

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

// isDestructive reports whether a sync option makes Argo CD replace an object, or delete it and create it again.
func isDestructive(option string) bool { return option == argocd.Replace || option == "Force=true" }

// dropDestructiveOptions takes those options out of the annotation in a definition's metadata.
func dropDestructiveOptions(meta *tree.Node) {
	annotation := meta.Get("annotations", argocd.SyncOptionsAnnotation)
	options := argocd.Options(annotation.Str())
	if !slices.ContainsFunc(options, isDestructive) {
		return
	}
	annotation.Text = strings.Join(slices.DeleteFunc(options, isDestructive), ",")
	takeIf(meta, "", "annotations", argocd.SyncOptionsAnnotation)
	trim(meta, "annotations")
}

// dropProtection takes out of an object's metadata what fleetgen adds by itself to those that matches depend on.
func dropProtection(meta *tree.Node) {
	takeIf(meta, protectedSync, "annotations", argocd.SyncOptionsAnnotation)
	takeIf(meta, argocd.IgnoreExtraneous, "annotations", argocd.CompareOptionsAnnotation)
}
