package agonesrules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
)

// nodeRules are about pods that cannot share a node.
func nodeRules() []check.Rule {
	return []check.Rule{
		check.Warning("host-network-sdk", "No two servers with hostNetwork can share a node, where their SDK sidecars "+
			"would bind the same ports.",
			"remove hostNetwork, or keep the servers apart with a required podAntiAffinity on kubernetes.io/hostname",
			check.OnServer(sdkOnHostNetwork)),
		check.Warning("host-port-rollout", "A Deployment that holds a host port has a free node for each new pod.",
			"use strategy Recreate, or maxUnavailable: 1", check.On(hostPortRollout)),
		check.Warning("host-port-in-range", "No other pod holds a host port that Agones may give to a server on its node.",
			"use a port outside the range, or move the range", check.OnPod(hostPortsInRange)),
	}
}

func sdkOnHostNetwork(c *check.Run, s *check.Server) {
	if !s.Pod.Spec.HostNetwork {
		return
	}
	mayShareNode := func(other *check.Object) bool {
		if !other.Pod.Spec.HostNetwork {
			return false
		}
		if other == c.Self {
			// Even a Fleet of one has two servers during an update, or once its autoscaler adds to it.
			return other.Kind != "GameServer" && !keptApart(s.Pod, s.Pod)
		}
		return maps.Equal(s.Pod.Spec.NodeSelector, other.Pod.Spec.NodeSelector) && !keptApart(s.Pod, other.Pod)
	}
	if slices.ContainsFunc(servers(c), mayShareNode) {
		grpc, http := sdkPorts(s)
		c.At(s.Pod.At.To("hostNetwork")).Say("with hostNetwork, each SDK sidecar binds the node's ports %d, %d and %d, "+
			"so a second server on a node never starts", sdkHealthPort, grpc, http)
	}
}

// keptApart reports whether the scheduler puts two pods on different nodes.
func keptApart(a, b *check.Pod) bool {
	taken := fixedHostPorts(a)
	return slices.ContainsFunc(fixedHostPorts(b), func(port int32) bool { return slices.Contains(taken, port) }) ||
		avoids(a, b) || avoids(b, a)
}

// fixedHostPorts returns the ports that every such pod claims on its node.
func fixedHostPorts(p *check.Pod) []int32 {
	var ports []int32
	claim := func(host, inside int32) {
		if p.Spec.HostNetwork {
			host = cmp.Or(host, inside) // as the API server fills it in
		}
		if host != 0 {
			ports = append(ports, host)
		}
	}
	for i := range p.Spec.Containers {
		for _, port := range p.Spec.Containers[i].Ports {
			claim(port.HostPort, port.ContainerPort)
		}
	}
	if p.Server == nil {
		return ports
	}
	for _, port := range p.Server.Ports {
		if !agonesPicksNumber(port) {
			claim(port.HostPort, port.ContainerPort)
		}
	}
	return ports
}

// avoids reports whether a required anti-affinity of the pod selects another.
func avoids(p *check.Pod, other *check.Pod) bool {
	if p.Spec.Affinity == nil || p.Spec.Affinity.PodAntiAffinity == nil {
		return false
	}
	terms := p.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	return slices.ContainsFunc(terms, func(term corev1.PodAffinityTerm) bool {
		selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
		return err == nil && selector.Matches(other.CreatedLabels())
	})
}

func hostPortRollout(c *check.Run, d *appsv1.Deployment) {
	p, replicas := c.Self.Pod, int(*cmp.Or(d.Spec.Replicas, new(int32(1))))
	nodes := p.NamedNodes()
	if nodes == 0 || nodes > replicas || len(fixedHostPorts(p)) == 0 {
		return
	}
	if nodes < replicas {
		c.At(check.Root("spec.replicas")).Fix("lower replicas, or allow more nodes").
			Say("each pod needs a node of its own for its host port, and %d pods are tied to %d", replicas, nodes)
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
		c.At(check.Root("spec.strategy.rollingUpdate.maxUnavailable")).
			Say("no old pod may stop first, and each holds the host port on its node, so an update never finishes")
	}
}

func hostPortsInRange(c *check.Run, p *check.Pod) {
	if p.Server != nil {
		return
	}
	for _, one := range p.Containers {
		for i, port := range one.Ports {
			held, at := port.HostPort, one.At.To("ports").Item(i).To("hostPort")
			if held == 0 && p.Spec.HostNetwork {
				held, at = port.ContainerPort, at.Parent.To("containerPort")
			}
			if held == 0 {
				continue
			}
			protocol := cmp.Or(string(port.Protocol), "TCP")
			if slices.ContainsFunc(servers(c), func(o *check.Object) bool {
				return mayGet(c, o.Pod.Server, protocol, held) && mayShareNodes(p.Spec, o.Pod.Spec)
			}) {
				c.At(at).Say("Agones also hands out host port %d/%s, and a server that gets it cannot run on this pod's nodes",
					held, protocol)
			}
		}
	}
}

// mayGet reports whether Agones may pick a host port for a server.
func mayGet(c *check.Run, s *check.Server, protocol string, number int32) bool {
	return slices.ContainsFunc(s.Ports, func(port agones.GameServerPort) bool {
		numbers, given := c.Cluster.PortRanges[cmp.Or(port.Range, agones.DefaultPortRange)]
		if !given && !check.NamedRange(port) {
			numbers.MinPort, numbers.MaxPort = agones.DefaultMinPort, agones.DefaultMaxPort
		}
		return agonesPicksNumber(port) && strings.Contains(cmp.Or(port.Protocol, agones.DefaultProtocol), protocol) &&
			numbers.MinPort <= number && number <= numbers.MaxPort
	})
}
