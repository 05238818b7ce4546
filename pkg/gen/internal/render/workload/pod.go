package workload

import (
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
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

// mount is an entry of secretMounts or configMounts, with the volume that it needs.
type mount struct {
	model.Mount
	volume corev1.VolumeSource
	// suffix ends the volume's name.
	suffix string
}

// mountsOf lists a container's mounts in the order in which they are rendered.
func mountsOf(c *model.Container) (mounts []mount) {
	for _, m := range c.SecretMounts {
		source := &corev1.SecretVolumeSource{SecretName: m.Key, Items: itemsOf(m)}
		mounts = append(mounts, mount{m, corev1.VolumeSource{Secret: source}, "-secret"})
	}
	for _, m := range c.ConfigMounts {
		source := &corev1.ConfigMapVolumeSource{Items: itemsOf(m)}
		source.Name = m.Key
		mounts = append(mounts, mount{m, corev1.VolumeSource{ConfigMap: source}, "-config"})
	}
	return mounts
}

func itemsOf(m model.Mount) (items []corev1.KeyToPath) {
	for _, key := range m.Keys {
		items = append(items, corev1.KeyToPath{Key: key, Path: key})
	}
	return items
}

// addVolume gives the pod a volume for the mount, and returns its name. Containers that mount the same keys share one.
func (m mount) addVolume(pod *corev1.PodSpec, container string) string {
	base := strings.ReplaceAll(m.Key, ".", "-")
	name := manifest.Suffixed(base, m.suffix)
	for _, volume := range pod.Volumes {
		if m.uses(volume) {
			return volume.Name
		}
		if volume.Name == name {
			name = manifest.Suffixed(container+"-"+base, m.suffix)
		}
	}
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: name, VolumeSource: m.volume})
	return name
}

func (m mount) uses(volume corev1.Volume) bool {
	return reflect.DeepEqual(volume.VolumeSource, m.volume)
}

// localize replaces the names that the input uses with those that the cluster knows, in every pod below n.
// An image gets the name of its mirror, and a config gets the name of its ConfigMap.
func (c *cluster) localize(n *tree.Node) {
	mirror := func(image *tree.Node) {
		if image.Str() != "" {
			image.Text = c.Cluster.Mirrors.Apply(image.Text)
		}
	}
	n.Walk(func(n *tree.Node) bool {
		switch n.Key {
		case "containers", "initContainers":
			for _, container := range n.Kids {
				mirror(container.Get("image"))
			}
		case "volumes":
			for _, volume := range n.Kids {
				mirror(volume.Get("image", "reference"))
			}
		case "configMap", "configMapRef", "configMapKeyRef":
			if config := c.Cluster.Config(n.Str("name")); config != nil {
				n.Get("name").Text = config.ObjectName
			}
		}
		return true
	})
}

// localized returns a localized copy of a pod template, which shares nothing with the model.
func (c *cluster) localized(template corev1.PodTemplateSpec) corev1.PodTemplateSpec {
	if len(c.Cluster.Mirrors)+len(c.Cluster.Configs) == 0 {
		return template
	}
	spec := tree.Encode(&template.Spec)
	c.localize(spec)
	template.Spec = corev1.PodSpec{}
	tree.Decode(spec, &template.Spec) // it was encoded from this type
	return template
}
