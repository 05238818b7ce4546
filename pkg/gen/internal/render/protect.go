package render

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/api/argocd"
)

// protect marks an object that matches depend on, so that Argo CD never deletes
// it and does not count it as drift once it has left git. Other options are kept.
func protect(annotations map[string]string) map[string]string {
	annotations[argocd.SyncOptionsAnnotation] = withOptions(annotations[argocd.SyncOptionsAnnotation], argocd.NoPrune, argocd.NoDelete)
	annotations[argocd.CompareOptionsAnnotation] = withOptions(annotations[argocd.CompareOptionsAnnotation], argocd.IgnoreExtraneous)
	return annotations
}

// withOptions adds options to a comma-separated list, in place of any of the same name.
func withOptions(list string, options ...string) string {
	name := func(option string) string {
		before, _, _ := strings.Cut(option, "=")
		return before
	}
	for option := range strings.SplitSeq(list, ",") {
		option = strings.TrimSpace(option)
		if option != "" && !slices.ContainsFunc(options, func(o string) bool { return name(o) == name(option) }) {
			options = append(options, option)
		}
	}
	return strings.Join(options, ",")
}
