package resolve

import (
	"cmp"

	"fleetgen/pkg/gen/internal/model"
)

func (w *workloads) fleet(s stack) {
	f := w.decodeFleet(s)
	if f == nil {
		return
	}
	w.cluster.Fleets = append(w.cluster.Fleets, f)
	if f.Canary != nil && f.Canary.State != model.Absent && w.require(f.Canary.Source, "image", "") {
		w.canary(f, s)
	}
}

func (w *workloads) decodeFleet(s stack) *model.Fleet {
	scale, unscaled := w.scaleOf(s.key), s.merged
	if scale != nil {
		s.push(w.scaleLayer(s.merged, scale))
	}
	f := &model.Fleet{Workload: newWorkload(s, w.cluster.SyncWaves.Fleets), State: model.Active}
	f.NativeSidecars, f.Unscaled = true, unscaled
	f.Trial = true
	complete := w.decode(followCeilings(s.merged), f)
	complete = w.pod(s.merged, &f.Pod, &f.Container) && complete
	f.ContainerName = cmp.Or(f.ContainerName, f.GameContainer, "server")
	f.TrialDeadline.Duration = cmp.Or(f.TrialDeadline.Duration, f.DefaultDeadline())
	f.TrialSoak.Duration = cmp.Or(f.TrialSoak.Duration, f.Health.Soak())
	w.chooseNativeSidecars(f)
	model.Arrange(f.Ports, f.Order.Ports, model.Port.Keyed)
	model.Arrange(f.ContainerPorts, f.Order.ContainerPorts, model.ContainerPort.Keyed)

	if w.cluster.State == model.Draining || f.State == model.Draining {
		f.State, f.Replicas, f.Autoscaler, f.Trial = model.Draining, new(int32(0)), nil, false
	}
	if f.Autoscaler != nil {
		complete = w.autoscaler(f, s) && complete
	}
	if !complete {
		return nil
	}
	if f.Autoscaler != nil && scale.Has("temporary") {
		w.scaleForNow(f, s, scale.Get("temporary"))
	}
	return f
}

// canary adds a second fleet: the stable one with the canary's image and a fixed size.
func (w *workloads) canary(stable *model.Fleet, layers stack) {
	spec := stable.Canary.Source
	s := layers.fork(stable.Key + "-canary")
	s.merged = without(stable.Source, "canary", "autoscaler", "replicas", "verify")
	s.push(pick(spec, func(key string) bool { return spec.Has(key) }))
	s.merged.Alias, s.merged.Pos = spec, spec.Pos
	f := w.decodeFleet(s)
	if f == nil {
		return
	}
	f.Name, f.CanaryOf = stable.Name+"-canary", stable.Key
	// The canary is too small to meet the stable fleet's minimums, so it is verified without them.
	f.Verify = model.Verify{Enabled: stable.Verify.Enabled, Deadline: stable.Verify.Deadline}
	if stable.State == model.Draining {
		f.State, f.Replicas, f.Trial = model.Draining, new(int32(0)), false
	}
	f.Replicas = cmp.Or(f.Replicas, new(int32(1)))
	w.cluster.Fleets = append(w.cluster.Fleets, f)
}
