package explain

import (
	"cmp"
	"slices"
	"time"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// implied is a value that fleetgen or Agones supplies. fleetgen's are read from the
// model and the rendered objects, so that no default is stated a second time here.
type implied struct {
	path tree.Path
	Setting
}

type implications []implied

// add records a value, which may be a *tree.Node, and the line that causes it, if there is one.
func (all *implications) add(layer string, value any, cause *tree.Node, path ...string) {
	setting := Setting{Layer: layer}
	if value != nil {
		setting.Value = tree.Encode(value)
	}
	if layer != Derived && !setting.Value.Has() {
		return
	}
	if cause.Has() {
		setting.Pos, setting.Note = cause.Pos, "from "+cause.Path().String()
	}
	*all = append(*all, implied{path, setting})
}

func common(w *model.Workload, wave *tree.Node) implications {
	var all implications
	all.add(Default, w.Name, nil, "name")
	all.add(Default, w.SyncWave, wave, "syncWave")
	return all
}

func rendered(objects []*manifest.Object, kind, name string) *tree.Node {
	for _, o := range objects {
		if o.Kind == kind && o.Name == name {
			return o.Node.Get("spec")
		}
	}
	return nil
}

func impliedForFleet(region *model.Region, c *model.Cluster, f *model.Fleet, objects []*manifest.Object) []implied {
	all, spec := common(&f.Workload, c.Source.Get("syncWaves", "fleets")), rendered(objects, "Fleet", f.Name)
	all.add(Default, f.ContainerName, nil, "containerName")
	all.mirrored(c, f.Image)
	if f.State == model.Draining {
		all.draining(region, c, f)
	} else {
		all.add(Default, f.State, nil, "state")
		all.add(Default, f.Trial, nil, "trial")
		if f.Replicas != nil {
			all.add(Default, f.Replicas, nil, "replicas")
		}
	}
	if f.Trial && !f.HasTrial() {
		all.add(Derived, false, nil, "trial")
		all[len(all)-1].Note = "a second copy of this server cannot run beside the first"
	}
	all.add(Default, f.TrialDeadline.Duration.String(), nil, "trialDeadline")
	all.add(Default, f.TrialSoak.Duration.String(), nil, "trialSoak")
	for _, field := range []string{"type", "rollingUpdate.maxSurge", "rollingUpdate.maxUnavailable"} {
		path := tree.ParsePath("strategy." + field)
		all.add(Default, spec.Get(path...), nil, path...)
	}
	if f.Spot {
		pod := spec.Get("template", "spec", "template", "spec")
		all.add(Derived, pod.Get("tolerations"), f.Source.Get("spot"), "pod", "tolerations")
		preferred := tree.Path{"affinity", "nodeAffinity", "preferredDuringSchedulingIgnoredDuringExecution"}
		all.add(Derived, pod.Get(preferred...), f.Source.Get("spot"), tree.Path{"pod"}.To(preferred...)...)
	}
	if a := f.Autoscaler; a != nil {
		all.add(Default, a.Name, nil, "autoscaler", "name")
		all.add(AgonesDefault, agones.DefaultSyncSeconds, nil, "autoscaler", "sync", "fixedInterval", "seconds")
		all.scaledForNow(a)
		for _, s := range a.Schedules {
			if !a.Source.Has("schedules", s.Key) {
				continue // `scale --for` has added it
			}
			all.add(Default, s.TimeZone, region.Source.Get("timeZone"), "autoscaler", "schedules", s.Key, "timeZone")
			all.add(Default, s.Between.Start, nil, "autoscaler", "schedules", s.Key, "between", "start")
			all.add(Default, s.Between.End, nil, "autoscaler", "schedules", s.Key, "between", "end")
		}
	}
	// Agones gives these to each server, and never writes them to the Fleet.
	for _, d := range mapping.ServerDefaults {
		for _, path := range d.PathsIn(f.Source) {
			all.add(AgonesDefault, d.Value, nil, path...)
		}
	}
	return all
}

// scaledForNow records the sizes that `scale --for` has set.
func (all *implications) scaledForNow(a *model.Autoscaler) {
	i := slices.IndexFunc(a.Schedules, func(s model.Schedule) bool { return s.Key == model.AfterScaleID })
	if i < 0 {
		return
	}
	note := "until " + a.Schedules[i].Between.Start.UTC().Format(time.RFC3339) + ", from scale --for"
	var compare func(scaled *tree.Node, path tree.Path)
	compare = func(scaled *tree.Node, path tree.Path) {
		if scaled.Kind == tree.Map {
			for _, kid := range scaled.Kids {
				compare(kid, path.To(kid.Key))
			}
		} else if !tree.Equal(scaled, a.Source.Get(path[1:]...)) {
			*all = append(*all, implied{path, Setting{Layer: Derived, Value: scaled, Pos: scaled.Pos, Note: note}})
		}
	}
	// The last entry of the chain is the autoscaler's own policy, with the new sizes.
	compare(a.Schedules[len(a.Schedules)-1].Source, tree.Path{"autoscaler"})
}

// mirrored records the name under which the cluster pulls the main image, if a mirror changes it.
func (all *implications) mirrored(c *model.Cluster, image string) {
	pulled := c.Mirrors.Apply(image)
	for _, mirror := range c.Source.Get("mirrors").Children() {
		if pulled != image && (model.Mirrors{mirror.Key: mirror.Text}).Apply(image) == pulled {
			all.add(Derived, pulled, mirror, "image")
			return
		}
	}
}

// draining adds what follows from a drain. The region, the cluster, the fleet or a canary's stable fleet asks for it.
func (all *implications) draining(region *model.Region, c *model.Cluster, f *model.Fleet) {
	states := []*tree.Node{region.Source.Get("state"), c.Source.Get("state"), f.Source.Get("state")}
	if stable := c.Fleet(f.CanaryOf); stable != nil {
		states = append(states, stable.Source.Get("state"))
	}
	var cause *tree.Node
	for _, state := range states {
		if state.Str() == string(model.Draining) {
			cause = cmp.Or(cause, state)
		}
	}
	if cause != f.Source.Get("state") {
		all.add(Derived, f.State, cause, "state")
	}
	all.add(Derived, f.Replicas, cause, "replicas")
	all.add(Derived, nil, cause, "autoscaler")
	all.add(Derived, f.Trial, cause, "trial")
}

func impliedForService(c *model.Cluster, s *model.Service, objects []*manifest.Object) []implied {
	all, spec := common(&s.Workload, c.Source.Get("syncWaves", "services")), rendered(objects, s.Kind, s.Name)
	all.add(Default, s.State, nil, "state")
	all.mirrored(c, s.Image)
	all.add(Default, s.Kind, nil, "kind")
	all.add(Default, s.ContainerName, nil, "containerName")
	all.add(Default, spec.Get("selector", "matchLabels"), nil, "selector")
	all.add(Default, spec.Get("strategy"), nil, "strategy")
	if rendered(objects, "Service", s.Service.Name) != nil {
		all.add(Default, s.Service.Name, nil, "service", "name")
	}
	if a := s.Autoscaler; a != nil {
		all.add(Default, a.Name, nil, "autoscaler", "name")
		hpa := rendered(objects, "HorizontalPodAutoscaler", a.Name)
		all.add(Default, hpa.Get("behavior"), nil, "autoscaler", "behavior")
	}
	return all
}

func impliedForSecret(c *model.Cluster, s *model.Secret) []implied {
	all := common(&s.Workload, c.Source.Get("syncWaves", "access"))
	if s.External != nil {
		all.add(Default, s.External.StoreKind, nil, "external", "storeKind")
	}
	return all
}
