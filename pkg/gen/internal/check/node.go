package check

import (
	"cmp"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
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
	if !s.pod.spec.HostNetwork {
		return
	}
	mayShareNode := func(other *object) bool {
		if other == c.self {
			// Even a Fleet of one has two servers during an update, or once its autoscaler adds to it.
			return other.Kind != "GameServer" && !keptApart(s.pod, s.pod)
		}
		return !other.IsTrial() && maps.Equal(s.pod.spec.NodeSelector, other.pod.spec.NodeSelector) &&
			!keptApart(s.pod, other.pod)
	}
	if slices.ContainsFunc(c.serversOnHostNetwork(), mayShareNode) {
		grpc, http := s.sdkPorts()
		c.at(s.pod.at.to("hostNetwork")).say("with hostNetwork, each SDK sidecar binds the node's ports %d, %d and %d, "+
			"so a second server on a node never starts", sdkHealthPort, grpc, http)
	}
}

func (c *check) serversOnHostNetwork() []*object {
	if c.index.onHostNetwork == nil {
		for i := range c.index.objects {
			if o := &c.index.objects[i]; o.pod != nil && o.pod.server != nil && !o.pod.local && o.pod.spec.HostNetwork {
				c.index.onHostNetwork = append(c.index.onHostNetwork, o)
			}
		}
	}
	return c.index.onHostNetwork
}

// keptApart reports whether the scheduler puts two pods on different nodes.
func keptApart(a, b *pod) bool {
	taken := a.fixedHostPorts()
	return slices.ContainsFunc(b.fixedHostPorts(), func(port int32) bool { return slices.Contains(taken, port) }) ||
		a.avoids(b) || b.avoids(a)
}

// fixedHostPorts returns the ports that every such pod claims on its node.
func (p *pod) fixedHostPorts() []int32 {
	var ports []int32
	claim := func(host, inside int32) {
		if p.spec.HostNetwork {
			host = cmp.Or(host, inside) // as the API server fills it in
		}
		if host != 0 {
			ports = append(ports, host)
		}
	}
	for i := range p.spec.Containers {
		for _, port := range p.spec.Containers[i].Ports {
			claim(port.HostPort, port.ContainerPort)
		}
	}
	if p.server == nil {
		return ports
	}
	for _, port := range p.server.Ports {
		if !agonesPicksNumber(port) {
			claim(port.HostPort, port.ContainerPort)
		}
	}
	return ports
}

// avoids reports whether a required anti-affinity of the pod selects another.
func (p *pod) avoids(other *pod) bool {
	if p.spec.Affinity == nil || p.spec.Affinity.PodAntiAffinity == nil {
		return false
	}
	terms := p.spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	return slices.ContainsFunc(terms, func(term corev1.PodAffinityTerm) bool {
		selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
		return err == nil && selector.Matches(other.createdLabels())
	})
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
	if nodes == 0 || nodes > replicas || len(p.fixedHostPorts()) == 0 {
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
