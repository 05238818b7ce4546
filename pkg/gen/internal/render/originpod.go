package render

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// podOrigin traces the fields of a rendered PodSpec.
func podOrigin(
	source *tree.Node, pod *model.Pod, main *model.Container, ports []model.ContainerPort, rendered *corev1.PodSpec,
) origin {
	containers := func(field string, all, raw []corev1.Container, sidecars []model.Sidecar) origin {
		return indexed(all, func(c corev1.Container) origin {
			if i := slices.IndexFunc(raw, func(r corev1.Container) bool { return r.Name == c.Name }); i >= 0 {
				return at(source, "pod", field, strconv.Itoa(i))
			}
			for _, s := range sidecars {
				if s.Key == c.Name && s.Image == c.Image {
					return containerOrigin(s.Source, &s.Container, s.Ports)
				}
			}
			return containerOrigin(source, main, ports)
		}, at(source))
	}
	return routes{
		{"containers", containers("containers", rendered.Containers, pod.Spec.Containers, pod.Sidecars)},
		{"initContainers", containers("initContainers", rendered.InitContainers, pod.Spec.InitContainers, pod.InitContainers)},
		{"volumes", volumesOrigin(source, pod, main, rendered.Volumes)},
		{"", at(source, "pod")},
	}.origin(source)
}

// volumesOrigin traces a pod's volumes: first the user's own, then those that its mounts add.
func volumesOrigin(source *tree.Node, pod *model.Pod, main *model.Container, rendered []corev1.Volume) origin {
	mounts := slices.Clone(main.SecretMounts)
	for _, s := range slices.Concat(pod.Sidecars, pod.InitContainers) {
		mounts = append(mounts, s.SecretMounts...)
	}
	added := func(v corev1.Volume) origin {
		mount := mounts[slices.IndexFunc(mounts, func(m model.SecretMount) bool { return m.Key == v.Secret.SecretName })]
		return func(path tree.Path) (*tree.Node, tree.Path) {
			if item, ok := path.CutPrefix(tree.Path{"secret", "items"}); ok && len(item) > 0 {
				return nearest(mount.Source, "keys", item[0])(nil)
			}
			return mount.Source, nil
		}
	}
	own := source.Get("pod", "volumes").Children()
	return indexed(own, itself, indexed(rendered[len(own):], added, at(source, "pod", "volumes")))
}

func containerOrigin(source *tree.Node, c *model.Container, ports []model.ContainerPort) origin {
	mount := func(m model.SecretMount) origin { return entry(m.Entry) }
	mounts := indexed(c.SecretMounts, mount, at(source, "volumeMounts"))
	return routes{
		{"name", nearest(source, "containerName")},
		{"env", indexed(c.Env, func(e model.EnvVar) origin { return entry(e.Entry) }, at(source, "env"))},
		{"ports", indexed(ports, func(p model.ContainerPort) origin { return entry(p.Entry) }, at(source, "ports"))},
		{"volumeMounts", indexed(source.Get("volumeMounts").Children(), itself, mounts)},
		{"", at(source)},
	}.origin(source)
}

// itself is the origin of a value that is rendered just as it was written.
func itself(n *tree.Node) origin { return n.Nearest }
