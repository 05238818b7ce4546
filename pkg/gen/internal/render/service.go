package render

import (
	"cmp"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// service renders a Deployment or a Rollout, followed by its Service and its HPA.
func (c *cluster) service(s *model.Service) []*manifest.Object {
	template := podTemplate(&s.Pod, &s.Container, s.Ports)
	template.Labels = map[string]string{}
	maps.Copy(template.Labels, s.Selector)
	maps.Copy(template.Labels, s.PodLabels)
	selector := &metav1.LabelSelector{MatchLabels: s.Selector}

	var typed any
	if meta := c.meta(s.Metadata, s.SyncWave); s.Rollout != nil {
		spec := *s.Rollout
		selector = cmp.Or(spec.Selector, selector)
		spec.Replicas, spec.Selector, spec.Template = s.Replicas, selector, template
		typed = &rollouts.Rollout{TypeMeta: typeMeta(rollouts.Version, "Rollout"), ObjectMeta: meta, Spec: spec}
	} else {
		spec := *s.Deployment
		selector = cmp.Or(spec.Selector, selector)
		spec.Replicas, spec.Selector, spec.Template = s.Replicas, selector, template
		typed = &appsv1.Deployment{TypeMeta: typeMeta("apps/v1", "Deployment"), ObjectMeta: meta, Spec: spec}
	}
	workload := traced(typed, serviceOrigin(s, &template.Spec))

	objects := []*manifest.Object{workload}
	if s.Service.Enabled && len(s.Ports)+len(s.Service.Spec.Ports) > 0 {
		objects = append(objects, c.exposure(s, selector.MatchLabels))
	}
	if s.Autoscaler != nil {
		objects = append(objects, c.hpa(s, workload))
		if s.Replicas != nil {
			c.counted = append(c.counted, workload)
		}
	}
	return objects
}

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
	service := &corev1.Service{TypeMeta: typeMeta("v1", "Service"), ObjectMeta: c.meta(s.Service.Metadata, s.SyncWave), Spec: spec}
	return traced(service, exposureOrigin(s))
}
