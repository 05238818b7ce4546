package check

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/kubeschema"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

func (c *Run) reportUnknownKind() {
	o := c.Self
	report := c.Report(unknownKind, tree.Path{"kind"}).Once(o.APIVersion, o.Kind)
	if !c.foreign(o.Object) {
		report = report.Fix(c.suggestKind(o.Object))
	} else if c.Set.Generated {
		report = report.Fix("put its CRD in the folder that project.crds names, or list the kind in project.skipKinds")
	}
	report.Say("there is no schema for %s in %s", o.Kind, o.APIVersion)
}

// foreign reports whether an object is of another project's kind, for which there is no schema.
// A known kind that is misspelt, or that has the wrong apiVersion, is not foreign.
func (v *Validator) foreign(o *manifest.Object) bool {
	group := o.GroupKind().Group
	// A group with no dot is one of Kubernetes's own.
	builtIn := o.APIVersion == "" || o.APIVersion == "v1" || group != "" && !strings.Contains(group, ".")
	if builtIn || v.Kinds()[kubeschema.TypeName{APIVersion: o.APIVersion, Kind: o.Kind}] != nil ||
		v.Options.CRDs.schemaOf(o) != nil {
		return false
	}
	groups := map[string]bool{}
	for name := range v.Kinds() {
		known, _, _ := strings.Cut(name.APIVersion, "/")
		groups[known] = true
	}
	return group != "" && diag.Closest(group, SortedKeys(groups)) == "" || v.suggestKind(o) == ""
}

// suggestKind is the remedy for an apiVersion and kind that are close to known ones, or "".
func (v *Validator) suggestKind(o *manifest.Object) string {
	var versions, siblings []string
	for name := range v.Kinds() {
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

// ClusterScoped reports whether an object's kind has no namespace.
func (v *Validator) ClusterScoped(o *manifest.Object) bool {
	if scoped, known := v.Options.CRDs.ClusterScoped(o.GroupKind()); known {
		return scoped
	}
	return manifest.ClusterScoped(o.GroupKind())
}
