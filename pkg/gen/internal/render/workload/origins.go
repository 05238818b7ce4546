package workload

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/origin"
	"fleetgen/pkg/gen/internal/tree"
)

func fleetOrigin(c *model.Cluster, f *model.Fleet) origin.Func {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		if slices.Equal(path, tree.Path{"metadata", "annotations", argocd.WaveAnnotation}) &&
			!f.Source.Has("annotations", argocd.WaveAnnotation) {
			source, field := c.WaveSource(f.Workload, "fleets")
			return source.Nearest(field)
		}
		port := func(p model.Port) origin.Func { return origin.Entry(p.Entry) }
		return origin.Mapped(mapping.Fleet, f.Source, map[string]origin.Func{
			"ports": origin.Indexed(f.Ports, port, origin.At(f.Source, "ports")),
			"pod":   podOrigin(f.Source, &f.Pod, &f.Container, f.ContainerPorts),
		})(path)
	}
}

func autoscalerOrigin(a *model.Autoscaler) origin.Func {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		fallback := origin.At(a.Source, "chain")
		if a.Type != "Chain" {
			fallback = origin.Routes{"0": origin.At(a.Source)}.Or(a.Source)
		}
		return origin.Routes{
			"metadata":          origin.Metadata(a.Source),
			"spec.policy.chain": origin.Indexed(a.Schedules, scheduleOrigin, fallback),
			"spec.policy":       origin.At(a.Source),
			"spec.sync":         origin.At(a.Source, "sync"),
		}.Or(a.Source)(path)
	}
}

func scheduleOrigin(s model.Schedule) origin.Func {
	return origin.Routes{
		"schedule.policy": origin.At(s.Source),
		"schedule": origin.Mapped(mapping.Schedule, s.Source,
			map[string]origin.Func{"timeZone": origin.Nearest(s.ZoneSource)}),
	}.Or(s.Source)
}

func serviceOrigin(s *model.Service) origin.Func {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		if slices.Equal(path, tree.Path{"spec", "template"}) {
			return s.Source, nil // the service's spec field holds anything but the template
		}
		pod := podOrigin(s.Source, &s.Pod, &s.Container, s.Ports)
		return origin.Mapped(mapping.Service, s.Source, map[string]origin.Func{"pod": pod})(path)
	}
}

func exposureOrigin(s *model.Service) origin.Func {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		source, _ := s.Source.Nearest(tree.Path{"service"})
		ports := origin.At(s.Source, "service", "spec", "ports")
		if s.Service.Spec.Ports == nil {
			ports = origin.Indexed(s.Ports, func(p model.ContainerPort) origin.Func {
				// A missing or wrong number is the container port's mistake, and reported there too.
				number := origin.At(p.Source, "containerPort")
				if p.Port != 0 {
					number = origin.At(p.Source, "port")
				}
				return func(path tree.Path) (*tree.Node, tree.Path) {
					if slices.Equal(path, tree.Path{"name"}) {
						return origin.Entry(p.Entry)(path)
					}
					return number(nil)
				}
			}, origin.At(s.Source, "ports"))
		}
		return origin.Routes{
			"metadata":   origin.Metadata(source),
			"spec.ports": ports,
			"spec":       origin.At(s.Source, "service", "spec"),
		}.Or(source)(path)
	}
}

func hpaOrigin(a *model.ServiceAutoscaler) origin.Func {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		var targets []*tree.Node
		for _, field := range []string{"cpuUtilization", "memoryUtilization"} {
			if a.Source.Has(field) {
				targets = append(targets, a.Source.Get(field))
			}
		}
		metrics := origin.Indexed(targets, func(n *tree.Node) origin.Func { return origin.Nearest(n) },
			origin.At(a.Source, "metrics"))
		return origin.Mapped(mapping.ServiceAutoscaler, a.Source, map[string]origin.Func{"metrics": metrics})(path)
	}
}

func secretOrigin(s *model.Secret) origin.Func {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		if s.Sealed != nil {
			return origin.Routes{"metadata": origin.Metadata(s.Source), "spec": origin.At(s.Source, "sealed")}.Or(s.Source)(path)
		}
		key := func(k model.RemoteKey) origin.Func {
			return origin.Routes{"remoteRef": origin.At(k.Source)}.Or(k.Source)
		}
		return origin.Routes{
			"metadata":                 origin.Metadata(s.Source),
			"spec.secretStoreRef.name": origin.At(s.Source, "external", "store"),
			"spec.refreshInterval":     origin.At(s.Source, "external", "refreshInterval"),
			"spec.data":                origin.Indexed(s.External.Keys, key, origin.At(s.Source, "external", "spec", "data")),
			"spec":                     origin.At(s.Source, "external", "spec"),
		}.Or(s.Source)(path)
	}
}

// podOrigin traces the fields of a PodSpec.
func podOrigin(source *tree.Node, pod *model.Pod, main *model.Container, ports []model.ContainerPort) origin.Func {
	// Rendering it again gives the same lists, with the names of images and configs as the input has them.
	rendered := podTemplate(pod, main, ports).Spec
	containers := func(field string, all, raw []corev1.Container, named []model.Sidecar) origin.Func {
		return origin.Indexed(all, func(c corev1.Container) origin.Func {
			if i := slices.IndexFunc(raw, func(r corev1.Container) bool { return r.Name == c.Name }); i >= 0 {
				return origin.At(source, "pod", field, strconv.Itoa(i))
			}
			for _, s := range named {
				if s.Key == c.Name && s.Image == c.Image {
					return containerOrigin(s.Source, &s.Container, s.Ports)
				}
			}
			return containerOrigin(source, main, ports)
		}, origin.At(source))
	}
	sidecars := slices.Concat(pod.InitContainers, pod.Sidecars)
	inits := containers("initContainers", rendered.InitContainers, pod.Spec.InitContainers, sidecars)
	return origin.Routes{
		"containers":     containers("containers", rendered.Containers, pod.Spec.Containers, pod.Sidecars),
		"initContainers": inits,
		"volumes":        volumesOrigin(source, pod, main, rendered.Volumes),
		"":               origin.At(source, "pod"),
	}.Or(source)
}

// volumesOrigin traces a pod's volumes: first the user's own, then those that its mounts add.
func volumesOrigin(source *tree.Node, pod *model.Pod, main *model.Container, rendered []corev1.Volume) origin.Func {
	var mounts []mount
	for _, c := range pod.Containers(main) {
		mounts = append(mounts, mountsOf(c)...)
	}
	added := func(v corev1.Volume) origin.Func {
		m := mounts[slices.IndexFunc(mounts, func(m mount) bool { return m.uses(v) })]
		return func(path tree.Path) (*tree.Node, tree.Path) {
			if len(path) > 2 && path[1] == "items" {
				return origin.Nearest(m.Source, "keys", path[2])(nil)
			}
			return m.Source, nil
		}
	}
	own := source.Get("pod", "volumes").Children()
	return origin.Indexed(own, origin.Itself,
		origin.Indexed(rendered[len(own):], added, origin.At(source, "pod", "volumes")))
}

func containerOrigin(source *tree.Node, c *model.Container, ports []model.ContainerPort) origin.Func {
	variable := func(e model.EnvVar) origin.Func { return origin.Entry(e.Entry) }
	port := func(p model.ContainerPort) origin.Func { return origin.Entry(p.Entry) }
	mounts := origin.Indexed(mountsOf(c), func(m mount) origin.Func { return origin.Entry(m.Entry) },
		origin.At(source, "volumeMounts"))
	return origin.Routes{
		"name":         origin.Nearest(source, "containerName"),
		"env":          origin.Indexed(c.Env, variable, origin.At(source, "env")),
		"ports":        origin.Indexed(ports, port, origin.At(source, "ports")),
		"volumeMounts": origin.Indexed(source.Get("volumeMounts").Children(), origin.Itself, mounts),
		"":             origin.At(source),
	}.Or(source)
}
