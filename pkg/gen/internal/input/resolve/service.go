package resolve

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/model"
)

func (w *workloads) service(layers stack) {
	merged := layers.merged
	s := &model.Service{Workload: newWorkload(layers, w.cluster.SyncWaves.Services), State: model.Active}
	s.Kind = "Deployment"
	s.Service.Enabled = true
	complete := w.decode(merged, s)
	complete = w.pod(merged, &s.Pod, &s.Container) && complete
	complete = w.serviceSpec(s) && complete
	s.ContainerName = cmp.Or(s.ContainerName, s.Name)
	s.Service.Name = cmp.Or(s.Service.Name, s.Name)
	model.Arrange(s.Ports, s.Order.Ports, model.ContainerPort.Keyed)
	if len(s.Selector) == 0 && !s.RawSpec.Has("selector") {
		s.Selector = map[string]string{"app.kubernetes.io/name": s.Name}
	}
	if s.Autoscaler != nil {
		s.Autoscaler.Name = cmp.Or(s.Autoscaler.Name, s.Name)
		complete = w.require(s.Autoscaler.Source, "maxReplicas", "") && complete
	}
	if complete {
		w.cluster.Services = append(w.cluster.Services, s)
	}
}

// serviceSpec decodes the fields whose type depends on the service's kind.
func (w *workloads) serviceSpec(s *model.Service) bool {
	complete := true
	for _, field := range []string{"template", "replicas"} {
		if s.RawSpec.Has(field) {
			complete = false
			w.report(rulePassThrough, s.RawSpec.Get(field), "fleetgen writes spec."+field+" itself",
				"use the service's own fields: replicas, image, pod and the like")
		}
	}
	spec := merge(s.RawSpec, wrap(s.RawStrategy, "strategy"), places["services"].field("spec"))
	if s.Kind == "Deployment" {
		s.Deployment = &appsv1.DeploymentSpec{}
		return w.decode(spec, s.Deployment) && complete
	}
	s.Rollout = &rollouts.RolloutSpec{}
	complete = w.decode(spec, s.Rollout) && complete
	if strategy := &s.Rollout.Strategy; strategy.Canary == nil && strategy.BlueGreen == nil {
		pause := rollouts.CanaryStep{Pause: &rollouts.RolloutPause{Duration: new(intstr.FromString("1m"))}}
		strategy.Canary = &rollouts.CanaryStrategy{Steps: []rollouts.CanaryStep{
			{SetWeight: new(int32(20))}, pause, {SetWeight: new(int32(50))}, pause,
		}}
	}
	return complete
}
