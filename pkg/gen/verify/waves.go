package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/verify/internal/downscale"
)

// wave is objects that Argo CD applies together, and waits for before it goes on.
type wave struct {
	rank
	objects []*manifest.Object
}

type rank struct{ phase, number int }

// The phases of a sync. What others need comes first, as Argo CD moves it ahead of them.
const (
	foundations = iota
	preSync
	mainSync
	postSync
)

func (r rank) String() string {
	if r.phase == foundations {
		return "namespaces and CRDs"
	}
	return map[int]string{preSync: "PreSync ", postSync: "PostSync "}[r.phase] + fmt.Sprint("wave ", r.number)
}

func rankOf(o *manifest.Object) rank {
	// Argo CD also reads a wave that is not a number as 0.
	number, _ := strconv.Atoi(cmp.Or(o.Annotation(argocd.WaveAnnotation), o.Annotation("helm.sh/hook-weight")))
	switch phases := downscale.Phases(o); {
	case o.Kind == "Namespace" || o.Kind == "CustomResourceDefinition":
		return rank{foundations, 0}
	case slices.Contains(phases, "PreSync"):
		return rank{preSync, number}
	case slices.Contains(phases, "Sync"):
		return rank{mainSync, number}
	}
	return rank{postSync, number}
}

// waves orders objects as a sync would.
func waves(objects []*manifest.Object) (all []wave) {
	// Within a wave, these go before the objects that refer to them. Then come the rest, with autoscalers after
	// their fleets.
	first := []string{
		"PriorityClass", "ResourceQuota", "LimitRange", "ServiceAccount", "Secret", "ExternalSecret", "SealedSecret",
		"ConfigMap", "PersistentVolumeClaim", "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding", "Service",
		"AppProject", "Fleet",
	}
	place := func(o *manifest.Object) int {
		if i := slices.Index(first, o.Kind); i >= 0 {
			return i
		}
		return len(first)
	}
	sorted := slices.DeleteFunc(slices.Clone(objects), func(o *manifest.Object) bool {
		return argocd.HasOption(o.Annotation(argocd.HookAnnotation), "Skip")
	})
	slices.SortStableFunc(sorted, func(a, b *manifest.Object) int {
		x, y := rankOf(a), rankOf(b)
		return cmp.Or(x.phase-y.phase, cmp.Compare(x.number, y.number), place(a)-place(b))
	})
	for _, o := range sorted {
		if len(all) == 0 || all[len(all)-1].rank != rankOf(o) {
			all = append(all, wave{rank: rankOf(o)})
		}
		last := &all[len(all)-1]
		last.objects = append(last.objects, o)
	}
	return all
}
