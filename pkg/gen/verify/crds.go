package verify

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/apiserver"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/manifest"
)

// findCRDs finds the CRDs that each group of targets needs, and puts them at the group's index of into.
func (r *run) findCRDs(ctx context.Context, groups [][]Target, into []apiserver.CRDs) (err error) {
	local := apiserver.CRDs{}
	for _, dir := range r.CRDDirs {
		crds, err := apiserver.ReadCRDs(dir)
		if err != nil {
			return missingCRD("%v", err)
		}
		maps.Copy(local, crds)
	}
	for i := 0; i < len(groups) && err == nil; i++ {
		into[i], err = r.crdsFor(ctx, local, groups[i])
	}
	return err
}

// crdsFor finds the CRD of every custom kind that targets of one Agones version use:
// in local if it is there, or else among the pinned downloads.
func (r *run) crdsFor(ctx context.Context, local apiserver.CRDs, targets []Target) (apiserver.CRDs, error) {
	release := agones.CheckedAs(targets[0].Platform.Versions.Agones)
	crds, pins := apiserver.CRDs{}, apiserver.Pins(release)
	_, knownAgones := agones.SupportedKubernetes(release)
	available := local
	for _, kind := range customKinds(targets) {
		ofAgones := kind.Group == agones.Group || strings.HasSuffix(kind.Group, "."+agones.Group)
		pin := slices.IndexFunc(pins, func(p apiserver.Pin) bool { return slices.Contains(p.Kinds, kind) })
		switch {
		case ofAgones && r.report.Backend == Kind: // the chart brings it
			continue
		case available[kind] != nil:
		case pin >= 0:
			fetched, err := r.Downloads.Read(ctx, pins[pin])
			if err != nil {
				return nil, missingCRD("%v", err)
			}
			maps.Copy(fetched, available)
			available = fetched
		case ofAgones && knownAgones: // Agones has no such kind, which the cluster will say
			continue
		default:
			return nil, missingCRD("there is no CRD for kind %s in group %s", kind.Kind, kind.Group)
		}
		maps.Copy(crds, available.Only([]schema.GroupKind{kind}))
	}
	var most int64
	for _, t := range targets {
		most = max(most, t.Platform.Chart.ListMaxItems)
	}
	if most > 0 {
		crds.AllowLists(most)
	}
	return crds, nil
}

func missingCRD(format string, args ...any) error {
	return diagnosed{
		Cause: "missing-crd", Fault: Environment, Summary: fmt.Sprintf(format, args...),
		Remedy: "pass --crds with a folder that holds the CRD",
	}
}

// customKinds lists the kinds that neither Kubernetes nor the target itself defines.
func customKinds(targets []Target) (kinds []schema.GroupKind) {
	for _, t := range targets {
		for _, o := range t.Objects {
			kind := o.GroupKind()
			defined := slices.ContainsFunc(t.Objects, func(crd *manifest.Object) bool {
				return crd.Kind == "CustomResourceDefinition" && crd.Node.Str("spec", "group") == kind.Group &&
					crd.Node.Str("spec", "names", "kind") == kind.Kind
			})
			// The group of a CRD has a dot, so one without is a mistake for the cluster to name.
			if strings.Contains(kind.Group, ".") && !kube.BuiltIn(kind.Group) && !defined && !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}
