package render

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// podTemplate renders a pod's converted fields. The plain ones are copied by the workload's mapping table.
func podTemplate(pod *model.Pod, main *model.Container, ports []model.ContainerPort) corev1.PodTemplateSpec {
	spec := pod.Spec
	spec.Volumes = slices.Clip(spec.Volumes)
	containers := []corev1.Container{container(&spec, pod.ContainerName, main, ports)}
	for _, s := range pod.Sidecars {
		containers = append(containers, container(&spec, s.Key, &s.Container, s.Ports))
	}
	spec.Containers = append(containers, spec.Containers...)
	model.Arrange(spec.Containers, main.Order.Containers, func(c corev1.Container) string { return c.Name })

	spec.InitContainers = slices.Clip(spec.InitContainers)
	for _, s := range pod.InitContainers {
		spec.InitContainers = append(spec.InitContainers, container(&spec, s.Key, &s.Container, s.Ports))
	}
	return corev1.PodTemplateSpec{ObjectMeta: pod.PodMetadata, Spec: spec}
}

// container renders one container, and adds to the pod the volumes of its secret mounts.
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
	for _, mount := range c.SecretMounts {
		out.VolumeMounts = append(out.VolumeMounts, corev1.VolumeMount{
			Name: secretVolume(pod, name, mount), MountPath: mount.MountPath, ReadOnly: true,
		})
	}
	return out
}

// secretVolume returns the name of a volume for the mount. Containers that mount the same keys share one.
func secretVolume(pod *corev1.PodSpec, container string, mount model.SecretMount) string {
	source := &corev1.SecretVolumeSource{SecretName: mount.Key}
	for _, key := range mount.Keys {
		source.Items = append(source.Items, corev1.KeyToPath{Key: key, Path: key})
	}
	name := manifest.Suffixed(strings.ReplaceAll(mount.Key, ".", "-"), "-secret")
	for _, volume := range pod.Volumes {
		if reflect.DeepEqual(volume.Secret, source) {
			return volume.Name
		}
		if volume.Name == name {
			name = manifest.Suffixed(container+"-"+strings.ReplaceAll(mount.Key, ".", "-"), "-secret")
		}
	}
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{Secret: source}})
	return name
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
