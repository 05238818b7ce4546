package render

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// podOrigin traces the fields of a PodSpec.
func podOrigin(source *tree.Node, pod *model.Pod, main *model.Container, ports []model.ContainerPort) origin {
	// Rendering it again gives the same lists, with the names of images and configs as the input has them.
	rendered := podTemplate(pod, main, ports).Spec
	containers := func(field string, all, raw []corev1.Container, named []model.Sidecar) origin {
		return indexed(all, func(c corev1.Container) origin {
			if i := slices.IndexFunc(raw, func(r corev1.Container) bool { return r.Name == c.Name }); i >= 0 {
				return at(source, "pod", field, strconv.Itoa(i))
			}
			for _, s := range named {
				if s.Key == c.Name && s.Image == c.Image {
					return containerOrigin(s.Source, &s.Container, s.Ports)
				}
			}
			return containerOrigin(source, main, ports)
		}, at(source))
	}
	sidecars := slices.Concat(pod.InitContainers, pod.Sidecars)
	inits := containers("initContainers", rendered.InitContainers, pod.Spec.InitContainers, sidecars)
	return routes{
		{"containers", containers("containers", rendered.Containers, pod.Spec.Containers, pod.Sidecars)},
		{"initContainers", inits},
		{"volumes", volumesOrigin(source, pod, main, rendered.Volumes)},
		{"", at(source, "pod")},
	}.origin(source)
}

// volumesOrigin traces a pod's volumes: first the user's own, then those that its mounts add.
func volumesOrigin(source *tree.Node, pod *model.Pod, main *model.Container, rendered []corev1.Volume) origin {
	var mounts []mount
	for _, c := range pod.Containers(main) {
		mounts = append(mounts, mountsOf(c)...)
	}
	added := func(v corev1.Volume) origin {
		m := mounts[slices.IndexFunc(mounts, func(m mount) bool { return m.uses(v) })]
		return func(path tree.Path) (*tree.Node, tree.Path) {
			if len(path) > 2 && path[1] == "items" {
				return nearest(m.Source, "keys", path[2])(nil)
			}
			return m.Source, nil
		}
	}
	own := source.Get("pod", "volumes").Children()
	return indexed(own, itself, indexed(rendered[len(own):], added, at(source, "pod", "volumes")))
}

func containerOrigin(source *tree.Node, c *model.Container, ports []model.ContainerPort) origin {
	mounts := indexed(mountsOf(c), func(m mount) origin { return entry(m.Entry) }, at(source, "volumeMounts"))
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
