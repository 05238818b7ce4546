package render

import (
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/model"
)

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
		TypeMeta:   typeMeta("autoscaling/v2", "HorizontalPodAutoscaler"),
		ObjectMeta: c.meta(a.Metadata, c.hpaWave(s)),
		Spec:       spec,
	}
	mapping.ServiceAutoscaler.Copy(hpa, a)
	return traced(hpa, hpaOrigin(a))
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
