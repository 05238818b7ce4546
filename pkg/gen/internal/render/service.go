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
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/model"
)

// service renders a Deployment or a Rollout, followed by its Service and its HPA.
func (c *cluster) service(s *model.Service) []*manifest.Object {
	template := c.localized(podTemplate(&s.Pod, &s.Container, s.Ports))
	selector := &metav1.LabelSelector{MatchLabels: s.Selector}
	meta := c.meta(s.Metadata, s.SyncWave)

	var typed any
	var pod *corev1.PodTemplateSpec
	if s.Rollout != nil {
		rollout := &rollouts.Rollout{TypeMeta: typeMeta(rollouts.Version, "Rollout"), ObjectMeta: meta, Spec: *s.Rollout}
		selector = cmp.Or(rollout.Spec.Selector, selector)
		rollout.Spec.Selector, rollout.Spec.Template = selector, template
		typed, pod = rollout, &rollout.Spec.Template
	} else {
		deployment := &appsv1.Deployment{TypeMeta: typeMeta("apps/v1", "Deployment"), ObjectMeta: meta, Spec: *s.Deployment}
		selector = cmp.Or(deployment.Spec.Selector, selector)
		deployment.Spec.Selector, deployment.Spec.Template = selector, template
		typed, pod = deployment, &deployment.Spec.Template
	}
	mapping.Service.Copy(typed, s)
	// The pods also carry the labels that select them.
	pod.Labels = map[string]string{}
	maps.Copy(pod.Labels, s.Selector)
	maps.Copy(pod.Labels, s.PodLabels)
	workload := traced(typed, serviceOrigin(s)).SetRole(manifest.RoleService, "")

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
	meta := c.meta(s.Service.Metadata, s.SyncWave)
	service := &corev1.Service{TypeMeta: typeMeta("v1", "Service"), ObjectMeta: meta, Spec: spec}
	return traced(service, exposureOrigin(s))
}
