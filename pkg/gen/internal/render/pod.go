package render

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/model"
)

// podTemplate renders a pod's converted fields. The plain ones are copied by the workload's mapping table.
func podTemplate(pod *model.Pod, main *model.Container, ports []model.ContainerPort) corev1.PodTemplateSpec {
	spec := pod.Spec
	spec.Volumes = slices.Clip(spec.Volumes)
	containers := []corev1.Container{container(&spec, pod.ContainerName, main, ports)}
	var native []corev1.Container
	for _, s := range pod.Sidecars {
		sidecar := container(&spec, s.Key, &s.Container, s.Ports)
		if s.Native {
			sidecar.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
			native = append(native, sidecar)
		} else {
			containers = append(containers, sidecar)
		}
	}
	spec.Containers = append(containers, spec.Containers...)
	name := func(c corev1.Container) string { return c.Name }
	model.Arrange(spec.Containers, main.Order.Containers, name)
	model.Arrange(native, main.Order.Containers, name)

	spec.InitContainers = slices.Clip(spec.InitContainers)
	for _, s := range pod.InitContainers {
		spec.InitContainers = append(spec.InitContainers, container(&spec, s.Key, &s.Container, s.Ports))
	}
	// Like ordinary sidecars, these start once every init container is done.
	spec.InitContainers = append(spec.InitContainers, native...)
	return corev1.PodTemplateSpec{ObjectMeta: pod.PodMetadata, Spec: spec}
}

// container renders one container, and adds to the pod the volumes of its secrets and configs.
func container(pod *corev1.PodSpec, name string, c *model.Container, ports []model.ContainerPort) corev1.Container {
	out := c.Container
	out.Name = name
	for _, p := range ports {
		out.Ports = append(out.Ports, corev1.ContainerPort{
			Name: p.Named(), ContainerPort: p.ContainerPort, Protocol: p.Protocol, HostPort: p.HostPort, HostIP: p.HostIP,
		})
	}
	for _, e := range c.Env {
		variable := corev1.EnvVar{Name: e.Named(), Value: e.Value}
		if e.EnvVarSource != (corev1.EnvVarSource{}) {
			variable.ValueFrom = new(e.EnvVarSource)
		}
		out.Env = append(out.Env, variable)
	}
	out.VolumeMounts = slices.Clip(out.VolumeMounts)
	for _, m := range mountsOf(c) {
		mount := corev1.VolumeMount{Name: m.addVolume(pod, name), MountPath: m.MountPath, ReadOnly: true}
		out.VolumeMounts = append(out.VolumeMounts, mount)
	}
	return out
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
