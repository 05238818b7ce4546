package diff

import (
	"slices"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
)

// targetIndex answers questions about one cluster's objects without going through all of them each time.
type targetIndex struct {
	// objects and workloads are keyed by "Kind/name".
	objects   map[string]*manifest.Object
	workloads map[string]manifest.Workload
	// autoscalers and forcedDrains are keyed by the name of the Fleet.
	autoscalers  map[string]*manifest.Object
	forcedDrains map[string]bool
	// users lists the objects whose pods use each resource.
	users map[manifest.Resource][]*manifest.Object
}

// index is made on first use.
func (t *Target) index() *targetIndex {
	if t.indexed != nil {
		return t.indexed
	}
	x := &targetIndex{
		objects: map[string]*manifest.Object{}, workloads: map[string]manifest.Workload{},
		autoscalers: map[string]*manifest.Object{}, forcedDrains: map[string]bool{},
		users: map[manifest.Resource][]*manifest.Object{},
	}
	for _, w := range t.Workloads() {
		x.workloads[w.Kind+"/"+w.Name] = w
	}
	for _, o := range t.Objects {
		x.objects[o.String()] = o
		switch {
		case o.Kind == "FleetAutoscaler":
			x.autoscalers[o.Node.Str("spec", "fleetName")] = o
		case o.Role == manifest.RoleForcedDrain:
			x.forcedDrains[o.Fleet] = true
		case !isHook(o) && !o.IsTrial() && manifest.PodSpecPath(o) != nil:
			for _, need := range manifest.Needs(o) {
				x.users[need.Resource] = slices.Compact(append(x.users[need.Resource], o))
			}
		}
	}
	t.indexed = x
	return x
}

func (t *Target) workload(o *manifest.Object) (w manifest.Workload, found bool) {
	w, found = t.index().workloads[o.String()]
	return w, found
}

func (t *Target) draining(o *manifest.Object) bool {
	w, found := t.workload(o)
	return found && w.Draining()
}

func (t *Target) serving(o *manifest.Object) bool {
	w, found := t.workload(o)
	return found && !w.Draining()
}

// isFleet is false for the trial Fleet of an earlier release, which serves no players.
func isFleet(o *manifest.Object) bool { return o.Kind == "Fleet" && o.RunsServers() && !o.IsTrial() }

func isService(o *manifest.Object) bool { return o.Kind == "Deployment" || o.Kind == "Rollout" }

func isAutoscaler(o *manifest.Object) bool {
	return o.Kind == "FleetAutoscaler" || o.Kind == "HorizontalPodAutoscaler"
}

func isHook(o *manifest.Object) bool { return o.Annotation(argocd.HookAnnotation) != "" }

// isProtected reports whether Argo CD leaves an object on the cluster when it leaves git.
func isProtected(o *manifest.Object) bool {
	return argocd.HasOption(o.Annotation(argocd.SyncOptionsAnnotation), argocd.NoPrune)
}
