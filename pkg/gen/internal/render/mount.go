package render

import (
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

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
