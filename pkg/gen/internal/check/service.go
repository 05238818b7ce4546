package check

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/api/agones"
)

func serviceRules() []rule {
	return []rule{
		refusal("service", "A Service's ports and settings fit its type, and a named targetPort is one that its pods have.",
			"remove the field, or change the Service's type", on(serviceSettings), on(serviceTargets)),
		warning("service-selector",
			"A Service selects some pod. The labels of a Fleet and of its GameServers are not copied to its pods.",
			"select the labels of a pod template", on(serviceSelector)),
	}
}

func serviceSettings(c *check, s *corev1.Service) {
	spec := &s.Spec
	kind, headless := cmp.Or(spec.Type, corev1.ServiceTypeClusterIP), spec.ClusterIP == corev1.ClusterIPNone
	external := kind == corev1.ServiceTypeNodePort || kind == corev1.ServiceTypeLoadBalancer
	notForType := func(wrong bool, at *field, what string) {
		if wrong {
			c.at(at, root("spec.type")).say("a Service of type %s cannot have %s", kind, what)
		}
	}
	switch {
	case kind == corev1.ServiceTypeExternalName && spec.ExternalName == "":
		c.at(root("spec.externalName")).fix("add it").say("externalName is required")
	case kind != corev1.ServiceTypeExternalName && !headless && len(spec.Ports) == 0:
		c.at(root("spec.ports")).fix("add one, or set clusterIP: None").say("a Service needs at least one port")
	case spec.ClusterIP != "" && !headless:
		c.requireFormat("ip", spec.ClusterIP, root("spec.clusterIP"))
	}
	notForType(external && headless, root("spec.clusterIP"), "clusterIP None")
	notForType(!external && spec.ExternalTrafficPolicy != "" && len(spec.ExternalIPs) == 0,
		root("spec.externalTrafficPolicy"), "externalTrafficPolicy")
	notForType(kind != corev1.ServiceTypeLoadBalancer && spec.LoadBalancerClass != nil, root("spec.loadBalancerClass"),
		"loadBalancerClass")
	notForType(kind != corev1.ServiceTypeLoadBalancer && len(spec.LoadBalancerSourceRanges) > 0,
		root("spec.loadBalancerSourceRanges"), "loadBalancerSourceRanges")
	for i, port := range spec.Ports {
		notForType(kind == corev1.ServiceTypeClusterIP && port.NodePort != 0, root("spec.ports").item(i).to("nodePort"),
			"a nodePort")
		if port.Name == "" && len(spec.Ports) > 1 {
			c.at(root("spec.ports").item(i).to("name")).fix("name it").say("each port of a Service with several needs a name")
		}
	}
	type socket struct {
		protocol corev1.Protocol
		port     int32
	}
	for i := range repeats(spec.Ports,
		func(p corev1.ServicePort) socket { return socket{cmp.Or(p.Protocol, corev1.ProtocolTCP), p.Port} }) {
		c.at(root("spec.ports").item(i).to("port")).fix("change or remove one of them").
			say("port %d is listed twice", spec.Ports[i].Port)
	}
}

type label struct{ namespace, key, value string }

// addedLater reports whether a controller gives pods the label, so that no template shows it.
func addedLater(key string) bool {
	switch key {
	case "agones.dev/gameserver", safeToEvict, "pod-template-hash", "rollouts-pod-template-hash",
		"controller-revision-hash",
		"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "job-name", "batch.kubernetes.io/job-name":
		return true
	}
	return false
}

const roleLabel, roleValue = "agones.dev/role", "gameserver"

func (p *pod) hasLabel(key, value string) bool {
	written, ok := p.meta.Labels[key]
	return ok && written == value || p.server != nil && key == roleLabel && value == roleValue || addedLater(key)
}

// selected returns the workloads whose pods a selector matches, and whether that can be told.
func (c *check) selected(selector map[string]string) (workloads []*object, known bool) {
	if c.index.podsByLabel == nil {
		c.indexPods()
	}
	for key, value := range selector {
		if candidates := c.index.podsByLabel[label{c.self.namespace, key, value}]; !addedLater(key) &&
			(!known || len(candidates) < len(workloads)) {
			workloads, known = candidates, true
		}
	}
	workloads = slices.DeleteFunc(slices.Clone(workloads), func(o *object) bool {
		for key, value := range selector {
			if !o.pod.hasLabel(key, value) {
				return true
			}
		}
		return false
	})
	// An object that is not well formed may be the one that was meant.
	return workloads, known && (len(workloads) > 0 || c.index.allWellFormed)
}

func (c *check) indexPods() {
	pods := map[label][]*object{}
	c.index.podsByLabel, c.index.allWellFormed = pods, true
	for i := range c.index.objects {
		o := &c.index.objects[i]
		c.index.allWellFormed = c.index.allWellFormed && (o.wellFormed || c.Skips(o.Object))
		if o.pod == nil {
			continue
		}
		add := func(key, value string) {
			pods[label{o.namespace, key, value}] = append(pods[label{o.namespace, key, value}], o)
		}
		for key, value := range o.pod.meta.Labels {
			add(key, value)
		}
		if o.pod.server != nil {
			add(roleLabel, roleValue)
		}
	}
}

func serviceTargets(c *check, s *corev1.Service) {
	for i, port := range s.Spec.Ports {
		if port.TargetPort.Type != intstr.String || port.TargetPort.StrVal == "" {
			continue
		}
		workloads, _ := c.selected(s.Spec.Selector)
		served := slices.ContainsFunc(workloads, func(o *object) bool {
			return slices.ContainsFunc(o.pod.containers, func(one container) bool { return one.hasPort(port.TargetPort.StrVal) })
		})
		if len(workloads) > 0 && !served {
			c.at(root("spec.ports").item(i).to("targetPort")).
				fix("use the port's number; Agones's ports have no name in the pod").
				say("no selected pod has a container port named %q", port.TargetPort.StrVal)
		}
	}
}

func serviceSelector(c *check, s *corev1.Service) {
	if workloads, known := c.selected(s.Spec.Selector); !known || len(workloads) > 0 {
		return
	}
	for _, key := range sortedKeys(s.Spec.Selector) {
		if key == agones.FleetLabel || c.onServersOnly(key, s.Spec.Selector[key]) {
			c.at(root("spec.selector").key(key)).fix("set the label on the Fleet's pod template").
				say("%s is a label of the Fleet or its GameServers, not of their pods, so the Service has no endpoints", key)
			return
		}
	}
	c.at(root("spec.selector")).say("the selector matches no pod defined here")
}

func (c *check) onServersOnly(key, value string) bool {
	return slices.ContainsFunc(c.index.objects, func(o object) bool {
		return o.pod != nil && o.pod.server != nil && o.namespace == c.self.namespace && !o.pod.hasLabel(key, value) &&
			(o.pod.server.meta.Labels[key] == value || o.Node.Str("metadata", "labels", key) == value)
	})
}
