package render

import (
	"slices"

	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

func autoscalerOrigin(a *model.Autoscaler) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		fallback := at(a.Source, "chain")
		if a.Type != "Chain" {
			fallback = routes{{"0", at(a.Source)}}.origin(a.Source)
		}
		return routes{
			{"metadata", metadataOrigin(a.Source)},
			{"spec.policy.chain", indexed(a.Schedules, scheduleOrigin, fallback)},
			{"spec.policy", at(a.Source)},
			{"spec.sync", at(a.Source, "sync")},
		}.origin(a.Source)(path)
	}
}

func scheduleOrigin(s model.Schedule) origin {
	return routes{
		{"schedule.policy", at(s.Source)},
		{"schedule", mapped(mapping.Schedule, s.Source, map[string]origin{"timeZone": nearest(s.ZoneSource)})},
	}.origin(s.Source)
}

func serviceOrigin(s *model.Service) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		if slices.Equal(path, tree.Path{"spec", "template"}) {
			return s.Source, nil // the service's spec field holds anything but the template
		}
		pod := podOrigin(s.Source, &s.Pod, &s.Container, s.Ports)
		return mapped(mapping.Service, s.Source, map[string]origin{"pod": pod})(path)
	}
}

func exposureOrigin(s *model.Service) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		source, _ := s.Source.Nearest(tree.Path{"service"})
		ports := at(s.Source, "service", "spec", "ports")
		if s.Service.Spec.Ports == nil {
			ports = indexed(s.Ports, func(p model.ContainerPort) origin {
				// A missing or wrong number is the container port's mistake, and reported there too.
				number := at(p.Source, "containerPort")
				if p.Port != 0 {
					number = at(p.Source, "port")
				}
				return func(path tree.Path) (*tree.Node, tree.Path) {
					if slices.Equal(path, tree.Path{"name"}) {
						return entry(p.Entry)(path)
					}
					return number(nil)
				}
			}, at(s.Source, "ports"))
		}
		return routes{
			{"metadata", metadataOrigin(source)},
			{"spec.ports", ports},
			{"spec", at(s.Source, "service", "spec")},
		}.origin(source)(path)
	}
}

func hpaOrigin(a *model.ServiceAutoscaler) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		var targets []*tree.Node
		for _, field := range []string{"cpuUtilization", "memoryUtilization"} {
			if a.Source.Has(field) {
				targets = append(targets, a.Source.Get(field))
			}
		}
		metrics := indexed(targets, func(n *tree.Node) origin { return nearest(n) }, at(a.Source, "metrics"))
		return mapped(mapping.ServiceAutoscaler, a.Source, map[string]origin{"metrics": metrics})(path)
	}
}

func secretOrigin(s *model.Secret) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		if s.Sealed != nil {
			return routes{{"metadata", metadataOrigin(s.Source)}, {"spec", at(s.Source, "sealed")}}.origin(s.Source)(path)
		}
		key := func(k model.RemoteKey) origin { return routes{{"remoteRef", at(k.Source)}}.origin(k.Source) }
		return routes{
			{"metadata", metadataOrigin(s.Source)},
			{"spec.secretStoreRef.name", at(s.Source, "external", "store")},
			{"spec.refreshInterval", at(s.Source, "external", "refreshInterval")},
			{"spec.data", indexed(s.External.Keys, key, at(s.Source, "external", "spec", "data"))},
			{"spec", at(s.Source, "external", "spec")},
		}.origin(s.Source)(path)
	}
}

func appProjectOrigin(r *model.Region) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		window := func(n *tree.Node) origin {
			if n.Has("timeZone") {
				return n.Nearest
			}
			return routes{{"timeZone", at(r.Source, "timeZone")}, {"", n.Nearest}}.origin(n)
		}
		return routes{
			{"metadata", metadataOrigin(r.Source)},
			{"spec.syncWindows", indexed(r.Source.Get("syncWindows").Children(), window, at(r.Source, "syncWindows"))},
			{"spec.roles.0.groups", at(r.Source, "operators")},
		}.origin(r.Source)(path)
	}
}

// applicationOrigin places the user's own ignore rules, which follow the generated ones.
func applicationOrigin(c *model.Cluster, generatedRules int) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		generated := func(struct{}) origin { return nearest(c.Source) }
		own := at(c.Source, "argocd", "ignoreDifferences")
		return routes{
			{"metadata.name", at(c.Source, "application")},
			{"metadata.labels", at(c.Source, "argocd", "labels")},
			{"metadata.annotations", at(c.Source, "argocd", "annotations")},
			{"spec.destination.server", at(c.Source, "server")},
			{"spec.syncPolicy.managedNamespaceMetadata", nearest(c.Source, "podSecurity")},
			{"spec.ignoreDifferences", indexed(make([]struct{}, generatedRules), generated, own)},
		}.origin(c.Source)(path)
	}
}
