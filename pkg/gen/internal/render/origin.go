package render

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/api/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// An origin maps a field of a rendered object back to the input that set it, as
// nearly as it can. It runs only when there is a finding to place.
type origin func(tree.Path) (*tree.Node, tree.Path)

// traced wraps an API struct as an object that knows its origin.
func traced(typed any, from origin) *manifest.Object {
	o := manifest.FromTyped(typed)
	o.Origin = blame(from)
	return o
}

// blame picks, of several fields at fault, the one from the latest layer: the earlier ones were fine without it.
func blame(from origin) func(...tree.Path) (*tree.Node, tree.Path) {
	return func(paths ...tree.Path) (*tree.Node, tree.Path) {
		blamed, rest := from(paths[0])
		for _, path := range paths[1:] {
			n, left := from(path)
			if len(left) == 0 && (model.LayerOf(n) > model.LayerOf(blamed) || len(rest) > 0) {
				blamed, rest = n, left
			}
		}
		return blamed, rest
	}
}

// routes sends each path to the first origin whose prefix it has.
type routes []route

type route struct {
	prefix string
	to     origin
}

func (rs routes) origin(fallback *tree.Node) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		for _, r := range rs {
			if rest, ok := path.CutPrefix(tree.ParsePath(r.prefix)); ok {
				return r.to(rest)
			}
		}
		return fallback, nil
	}
}

// at continues a path under some fields of the input.
func at(source *tree.Node, fields ...string) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) { return source.Nearest(tree.Path(fields).To(path...)) }
}

// indexed continues a path that starts with an index into items. Past them, it goes on as otherwise.
func indexed[T any](items []T, item func(T) origin, otherwise origin) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		if len(path) > 0 {
			if i, err := strconv.Atoi(path[0]); err == nil && i < len(items) {
				return item(items[i])(path[1:])
			} else if err == nil {
				path = tree.Path{}.At(i - len(items)).To(path[1:]...)
			}
		}
		return otherwise(path)
	}
}

// entry continues a path inside a keyed entry, whose key stands for its name and which may be a bare value.
func entry(e model.Entry) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		path, _ = path.CutPrefix(tree.Path{"valueFrom"})
		if e.Source.Kind != tree.Map || e.Name == nil && slices.Equal(path, tree.Path{"name"}) {
			return e.Source, nil
		}
		return e.Source.Nearest(path)
	}
}

func metadataOrigin(source *tree.Node) origin {
	return routes{{"labels", at(source, "labels")}, {"annotations", at(source, "annotations")}, {"name", func(tree.Path) (*tree.Node, tree.Path) {
		n, _ := source.Nearest(tree.Path{"name"})
		return n, nil
	}}}.origin(source)
}

func fleetOrigin(f *model.Fleet, fleet *agones.Fleet) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		return routes{
			{"metadata", metadataOrigin(f.Source)},
			{"spec.template", serverOrigin(f, fleet)},
			{"spec", at(f.Source)},
		}.origin(f.Source)(path)
	}
}

func trialOrigin(f *model.Fleet, fleet *agones.Fleet) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		return routes{
			{"metadata.name", func(tree.Path) (*tree.Node, tree.Path) { return metadataOrigin(f.Source)(tree.Path{"name"}) }},
			{"spec.scheduling", at(f.Source, "scheduling")},
			{"spec.template.metadata.labels", at(f.Source, "trialPodLabels")},
			{"spec.template.spec.activeDeadlineSeconds", at(f.Source, "trialDeadline")},
			{"", serverOrigin(f, fleet)},
		}.origin(f.Source)(path)
	}
}

func serverOrigin(f *model.Fleet, fleet *agones.Fleet) origin {
	return routes{
		{"metadata.labels", at(f.Source, "serverLabels")},
		{"metadata.annotations", at(f.Source, "serverAnnotations")},
		{"metadata", at(f.Source, "serverMetadata")},
		{"spec.scheduling", at(f.Source, "serverScheduling")},
		{"spec.ports", indexed(f.Ports, func(p model.Port) origin { return entry(p.Entry) }, at(f.Source, "ports"))},
		{"spec.template", podOrigin(f.Source, &f.Pod, &f.Container, f.ContainerPorts, &fleet.Spec.Template.Spec.Template.Spec)},
		{"spec", at(f.Source)},
	}.origin(f.Source)
}

func podOrigin(source *tree.Node, pod *model.Pod, main *model.Container, ports []model.ContainerPort, rendered *corev1.PodSpec) origin {
	containers := func(field string, sidecars []model.Sidecar, raw []corev1.Container) func(corev1.Container) origin {
		return func(c corev1.Container) origin {
			if i := slices.IndexFunc(raw, func(r corev1.Container) bool { return r.Name == c.Name }); i >= 0 {
				return at(source, "pod", field, strconv.Itoa(i))
			}
			if i := slices.IndexFunc(sidecars, func(s model.Sidecar) bool { return s.Key == c.Name && s.Image == c.Image }); i >= 0 {
				return containerOrigin(sidecars[i].Source, &sidecars[i].Container, sidecars[i].Ports)
			}
			return containerOrigin(source, main, ports)
		}
	}
	mounts := slices.Clone(main.SecretMounts)
	for _, s := range slices.Concat(pod.Sidecars, pod.InitContainers) {
		mounts = append(mounts, s.SecretMounts...)
	}
	volume := func(v corev1.Volume) origin {
		if i := slices.IndexFunc(pod.Spec.Volumes, func(own corev1.Volume) bool { return own == v }); i >= 0 {
			return at(source, "pod", "volumes", strconv.Itoa(i))
		}
		mount := mounts[slices.IndexFunc(mounts, func(m model.SecretMount) bool { return m.Key == v.Secret.SecretName })]
		return func(path tree.Path) (*tree.Node, tree.Path) {
			if item, ok := path.CutPrefix(tree.Path{"secret", "items"}); ok && len(item) > 0 {
				n, _ := mount.Source.Nearest(tree.Path{"keys", item[0]})
				return n, nil
			}
			return mount.Source, nil
		}
	}
	return routes{
		{"metadata.labels", at(source, "podLabels")},
		{"metadata.annotations", at(source, "podAnnotations")},
		{"metadata", at(source, "podMetadata")},
		{"spec.containers", indexed(rendered.Containers, containers("containers", pod.Sidecars, pod.Spec.Containers), at(source))},
		{"spec.initContainers", indexed(rendered.InitContainers, containers("initContainers", pod.InitContainers, pod.Spec.InitContainers), at(source))},
		{"spec.volumes", indexed(rendered.Volumes, volume, at(source, "pod", "volumes"))},
		{"spec", at(source, "pod")},
	}.origin(source)
}

func containerOrigin(source *tree.Node, c *model.Container, ports []model.ContainerPort) origin {
	secretMounts := indexed(c.SecretMounts, func(m model.SecretMount) origin { return entry(m.Entry) }, at(source, "volumeMounts"))
	return routes{
		{"name", func(tree.Path) (*tree.Node, tree.Path) {
			n, _ := source.Nearest(tree.Path{"containerName"})
			return n, nil
		}},
		{"env", indexed(c.Env, func(e model.EnvVar) origin { return entry(e.Entry) }, at(source, "env"))},
		{"ports", indexed(ports, func(p model.ContainerPort) origin { return entry(p.Entry) }, at(source, "ports"))},
		{"volumeMounts", indexed(source.Get("volumeMounts").Children(), func(n *tree.Node) origin { return n.Nearest }, secretMounts)},
		{"", at(source)},
	}.origin(source)
}
