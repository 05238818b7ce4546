package check

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/api/agones"
)

// nodeRules are about pods that cannot share a node.
func nodeRules() []rule {
	return []rule{
		warning("host-network-sdk", "No two servers with hostNetwork can share a node, where their SDK sidecars "+
			"would bind the same ports.",
			"remove hostNetwork, or keep the servers apart with a required podAntiAffinity on kubernetes.io/hostname",
			onServer(sdkOnHostNetwork)),
		warning("host-port-rollout", "A Deployment that holds a host port has a free node for each new pod.",
			"use strategy Recreate, or maxUnavailable: 1", on(hostPortRollout)),
	}
}

func sdkOnHostNetwork(c *check, s *server) {
	if !s.pod.spec.HostNetwork || s.pod.holdsHostPort() || s.pod.avoidsOtherPods() {
		return
	}
	// Even a Fleet of one has two servers during an update, or once its autoscaler adds to it.
	if c.self.Kind != "GameServer" || c.serversOnHostNetwork() > 1 {
		grpc, http := s.sdkPorts()
		c.at(s.pod.at.to("hostNetwork")).say("with hostNetwork, each SDK sidecar binds the node's ports %d, %d and %d, "+
			"so a second server on a node never starts", sdkHealthPort, grpc, http)
	}
}

func (c *check) serversOnHostNetwork() int {
	if c.index.onHostNetwork == nil {
		c.index.onHostNetwork = new(int)
		for i := range c.index.objects {
			if p := c.index.objects[i].pod; p != nil && p.server != nil && p.spec.HostNetwork {
				*c.index.onHostNetwork++
			}
		}
	}
	return *c.index.onHostNetwork
}

// holdsHostPort reports whether the pod claims a fixed port of its node, so that the scheduler puts one on each.
func (p *pod) holdsHostPort() bool {
	static := func(port agones.GameServerPort) bool { return port.PortPolicy == agones.Static }
	// With hostNetwork, every container port is a host port.
	claims := func(port corev1.ContainerPort) bool { return port.HostPort != 0 || p.spec.HostNetwork }
	return p.server != nil && slices.ContainsFunc(p.server.Ports, static) ||
		slices.ContainsFunc(p.spec.Containers, func(c corev1.Container) bool { return slices.ContainsFunc(c.Ports, claims) })
}

func (p *pod) avoidsOtherPods() bool {
	affinity := p.spec.Affinity
	return affinity != nil && affinity.PodAntiAffinity != nil &&
		len(affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution) > 0
}

// namedNodes counts the nodes to which the pod is tied by name. It returns 0 if the pod may go elsewhere.
func (p *pod) namedNodes() int {
	if p.spec.NodeName != "" || p.spec.NodeSelector[corev1.LabelHostname] != "" {
		return 1
	}
	affinity := p.spec.Affinity
	if affinity == nil || affinity.NodeAffinity == nil {
		return 0
	}
	required := affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	if required == nil {
		return 0
	}
	nodes := map[string]bool{}
	for _, term := range required.NodeSelectorTerms {
		tests := slices.Concat(term.MatchExpressions, term.MatchFields)
		i := slices.IndexFunc(tests, func(test corev1.NodeSelectorRequirement) bool {
			return test.Operator == corev1.NodeSelectorOpIn && (test.Key == corev1.LabelHostname || test.Key == "metadata.name")
		})
		if i < 0 {
			return 0
		}
		for _, name := range tests[i].Values {
			nodes[name] = true
		}
	}
	return len(nodes)
}

func hostPortRollout(c *check, d *appsv1.Deployment) {
	p, replicas := c.self.pod, 1
	if d.Spec.Replicas != nil {
		replicas = int(*d.Spec.Replicas)
	}
	nodes := p.namedNodes()
	if nodes == 0 || nodes > replicas || !p.holdsHostPort() {
		return
	}
	if nodes < replicas {
		c.at(root("spec.replicas")).fix("lower replicas, or allow more nodes").
			say("each pod needs a node of its own for its host port, and %d pods are tied to %d", replicas, nodes)
		return
	}
	surge, unavailable := intstr.FromString("25%"), intstr.FromString("25%")
	if rolling := d.Spec.Strategy.RollingUpdate; rolling != nil {
		surge = *intstr.ValueOrDefault(rolling.MaxSurge, surge)
		unavailable = *intstr.ValueOrDefault(rolling.MaxUnavailable, unavailable)
	}
	// Kubernetes rounds maxUnavailable down, and raises it to 1 only if there is no surge.
	added, _ := intstr.GetScaledValueFromIntOrPercent(&surge, replicas, true)
	removed, _ := intstr.GetScaledValueFromIntOrPercent(&unavailable, replicas, false)
	if d.Spec.Strategy.Type != appsv1.RecreateDeploymentStrategyType && removed == 0 && added > 0 {
		c.at(root("spec.strategy.rollingUpdate.maxUnavailable")).
			say("no old pod may stop first, and each holds the host port on its node, so an update never finishes")
	}
}
