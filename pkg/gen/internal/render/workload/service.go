package workload

import (
	"cmp"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/render/origin"
)

// service renders a Deployment or a Rollout, followed by its Service and its HPA.
func (c *cluster) service(s *model.Service) []*manifest.Object {
	template := c.localized(podTemplate(&s.Pod, &s.Container, s.Ports))
	selector := &metav1.LabelSelector{MatchLabels: s.Selector}
	meta := c.Meta(s.Metadata, s.SyncWave)

	var typed any
	var pod *corev1.PodTemplateSpec
	if s.Rollout != nil {
		rollout := &rollouts.Rollout{TypeMeta: folder.Type(rollouts.Version, "Rollout"), ObjectMeta: meta, Spec: *s.Rollout}
		selector = cmp.Or(rollout.Spec.Selector, selector)
		rollout.Spec.Selector, rollout.Spec.Template = selector, template
		typed, pod = rollout, &rollout.Spec.Template
	} else {
		deployment := &appsv1.Deployment{
			TypeMeta: folder.Type("apps/v1", "Deployment"), ObjectMeta: meta, Spec: *s.Deployment,
		}
		selector = cmp.Or(deployment.Spec.Selector, selector)
		deployment.Spec.Selector, deployment.Spec.Template = selector, template
		typed, pod = deployment, &deployment.Spec.Template
	}
	mapping.Service.Copy(typed, s)
	// The pods also carry the labels that select them.
	pod.Labels = map[string]string{}
	maps.Copy(pod.Labels, s.Selector)
	maps.Copy(pod.Labels, s.PodLabels)
	workload := origin.Traced(typed, serviceOrigin(s)).SetRole(manifest.RoleService, "")

	objects := []*manifest.Object{workload}
	if s.Service.Enabled && len(s.Ports)+len(s.Service.Spec.Ports) > 0 {
		objects = append(objects, c.exposure(s, selector.MatchLabels))
	}
	if s.Autoscaler != nil {
		objects = append(objects, c.hpa(s, workload))
		if s.Replicas != nil {
			c.Counted = append(c.Counted, workload)
		}
	}
	return objects
}

// exposure renders the Kubernetes Service in front of a service's pods.
func (c *cluster) exposure(s *model.Service, selector map[string]string) *manifest.Object {
	spec := s.Service.Spec
	if spec.Selector == nil {
		spec.Selector = selector
	}
	if spec.Ports == nil {
		for _, p := range s.Ports {
			spec.Ports = append(spec.Ports, corev1.ServicePort{
				Name: p.Named(), Protocol: p.Protocol,
				Port: cmp.Or(p.Port, p.ContainerPort), TargetPort: intstr.FromInt32(p.ContainerPort),
			})
		}
	}
	meta := c.Meta(s.Service.Metadata, s.SyncWave)
	service := &corev1.Service{TypeMeta: folder.Type("v1", "Service"), ObjectMeta: meta, Spec: spec}
	return origin.Traced(service, exposureOrigin(s))
}

func (c *cluster) hpa(s *model.Service, target *manifest.Object) *manifest.Object {
	a := s.Autoscaler
	spec := autoscalingv2.HorizontalPodAutoscalerSpec{
		ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{
			APIVersion: target.APIVersion, Kind: target.Kind, Name: target.Name,
		},
		Metrics: slices.Concat(
			utilization(corev1.ResourceCPU, a.CPUUtilization),
			utilization(corev1.ResourceMemory, a.MemoryUtilization),
			a.Metrics,
		),
		Behavior: a.Behavior,
	}
	switch {
	case a.Behavior == nil:
		spec.Behavior = defaultBehavior()
	case *a.Behavior == autoscalingv2.HorizontalPodAutoscalerBehavior{}:
		spec.Behavior = nil
	}
	hpa := &autoscalingv2.HorizontalPodAutoscaler{
		TypeMeta:   folder.Type("autoscaling/v2", "HorizontalPodAutoscaler"),
		ObjectMeta: c.Meta(a.Metadata, c.order.HPAWave(s)),
		Spec:       spec,
	}
	mapping.ServiceAutoscaler.Copy(hpa, a)
	return origin.Traced(hpa, hpaOrigin(a))
}

func utilization(resource corev1.ResourceName, percent *int32) []autoscalingv2.MetricSpec {
	if percent == nil {
		return nil
	}
	return []autoscalingv2.MetricSpec{{
		Type: autoscalingv2.ResourceMetricSourceType,
		Resource: &autoscalingv2.ResourceMetricSource{
			Name:   resource,
			Target: autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: percent},
		},
	}}
}

// defaultBehavior grows at once and shrinks slowly, since players arrive in surges and queues live in the pods.
func defaultBehavior() *autoscalingv2.HorizontalPodAutoscalerBehavior {
	return &autoscalingv2.HorizontalPodAutoscalerBehavior{
		ScaleUp: &autoscalingv2.HPAScalingRules{
			StabilizationWindowSeconds: new(int32(0)),
			Policies: []autoscalingv2.HPAScalingPolicy{
				{Type: autoscalingv2.PercentScalingPolicy, Value: 100, PeriodSeconds: 15},
				{Type: autoscalingv2.PodsScalingPolicy, Value: 4, PeriodSeconds: 15},
			},
		},
		ScaleDown: &autoscalingv2.HPAScalingRules{
			StabilizationWindowSeconds: new(int32(300)),
			Policies: []autoscalingv2.HPAScalingPolicy{
				{Type: autoscalingv2.PercentScalingPolicy, Value: 25, PeriodSeconds: 60},
			},
		},
	}
}
