package check

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
)

// suggestKind is the remedy for an apiVersion and kind that are close to known ones, or "".
func (v *Validator) suggestKind(o *manifest.Object) string {
	var versions, siblings []string
	for name := range v.kinds() {
		if name.Kind == o.Kind {
			versions = append(versions, name.APIVersion)
		} else if name.APIVersion == o.APIVersion {
			siblings = append(siblings, name.Kind)
		}
	}
	if len(versions) > 0 {
		slices.Sort(versions)
		return "use apiVersion " + strings.Join(versions, " or ") + "; for another project's " + o.Kind +
			", pass its CRD with --crds"
	}
	return diag.DidYouMean(o.Kind, siblings)
}

func (v *Validator) clusterScoped(o *manifest.Object) bool {
	if scoped, known := v.options.CRDs.ClusterScoped(o.GroupKind()); known {
		return scoped
	}
	return manifest.ClusterScoped(o.GroupKind())
}
