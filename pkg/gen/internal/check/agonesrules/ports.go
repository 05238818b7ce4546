package agonesrules

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
)

func portRules() []check.Rule {
	return []check.Rule{
		check.Refusal("port-policy", "Every Agones port has the numbers that its policy needs, and no others.",
			"set the number, or choose another portPolicy", check.OnServer(portPolicies)),
		check.Refusal("port-container", "Every Agones port is on a container that keeps running.",
			"name a container, or an init container with restartPolicy: Always", check.OnServer(portContainers)),
		check.Refusal("port-range",
			"Every port range is defined on the cluster, since a port from any other is advertised as 0. "+
				"It is a warning where the cluster's ranges are not given.",
			"use a range from the Agones chart's gameservers.additionalPortRanges, and list it in the cluster's port ranges",
			check.OnServer(portRanges)),
		check.Refusal("host-port", "No host port is claimed twice, and with hostNetwork each equals its container's port.",
			"choose another port", check.OnPod(hostPorts)),
		check.Policy("sdk-port",
			"The game leaves the SDK sidecar's TCP ports free: 8080, 9357 and 9358. It is a warning for plain files.",
			"listen on another port", check.OnServer(sdkPortsFree)),
		check.Warning("port-name-repeated", "No two Agones ports have one name, by which clients look them up.",
			"rename one of them", check.OnServer(portNames)),
		check.Warning("split-port", "A port that is both TCP and UDP is listed once, so that both get one host port.",
			"list it once, with protocol: TCPUDP", check.OnServer(splitPorts)),
	}
}

// agonesPicksNumber reports whether Agones picks the port's number on the host.
func agonesPicksNumber(port agones.GameServerPort) bool {
	return port.PortPolicy == "" || port.PortPolicy == agones.Dynamic || port.PortPolicy == agones.Passthrough
}

func portPolicies(c *check.Run, s *check.Server) {
	for i, port := range s.Ports {
		policy := cmp.Or(port.PortPolicy, agones.DefaultPortPolicy)
		at := func(name string) check.Report { return c.At(s.PortAt(i, name), s.PortAt(i, "portPolicy")) }
		switch {
		case policy == agones.Passthrough && port.ContainerPort != 0:
			at("containerPort").Fix("remove it, or use portPolicy: Dynamic").
				Say("a Passthrough port cannot have a containerPort, since Agones picks it")
		case policy != agones.Passthrough && port.ContainerPort == 0:
			at("containerPort").Say("a %s port needs a containerPort", policy)
		}
		switch {
		case agonesPicksNumber(port) && port.HostPort != 0:
			at("hostPort").Fix("remove it, or use portPolicy: Static").
				Say("a %s port cannot have a hostPort, since Agones picks it", policy)
		case policy == agones.Static && port.HostPort == 0:
			at("hostPort").Say("a Static port needs a hostPort, or players are sent to port 0")
		case policy == agones.None && port.Protocol == "TCPUDP":
			at("protocol").Fix("list the port twice, as TCP and as UDP").
				Say("Agones does not split TCPUDP for the policy None, so the pod is refused")
		}
	}
}

func portContainers(c *check.Run, s *check.Server) {
	for i, port := range s.Ports {
		if port.Container == "" {
			continue
		}
		if owner, ok := s.Pod.Container(port.Container); !ok {
			c.At(s.PortAt(i, "container")).Fix(diag.Suggest(port.Container, s.Pod.Names(check.Container.KeepsRunning))).
				Say("the pod has no container %q", port.Container)
		} else if !owner.KeepsRunning() {
			c.At(s.PortAt(i, "container")).Say("the init container %q ends before the game starts", port.Container)
		}
	}
}

func portRanges(c *check.Run, s *check.Server) {
	for i, port := range s.Ports {
		if _, defined := c.Cluster.PortRanges[port.Range]; defined || !agonesPicksNumber(port) || !check.NamedRange(port) {
			continue
		}
		report := c.At(s.PortAt(i, "range"))
		if c.Cluster.PortRanges == nil {
			report.ErrorIf(false).Say("unless the cluster defines the port range %q, players are sent to port 0", port.Range)
		} else {
			report.Fix(diag.DidYouMean(port.Range, check.SortedKeys(c.Cluster.PortRanges))).
				Say("the cluster has no port range %q, so players would be sent to port 0", port.Range)
		}
	}
}

func sdkPortsFree(c *check.Run, s *check.Server) {
	grpc, http := sdkPorts(s)
	taken := func(port int32) bool { return port == sdkHealthPort || port == grpc || port == http }
	clash := func(port int32, at *check.Field) {
		c.At(at.To("containerPort"), at.To("protocol")).ErrorIf(c.Set.Generated).
			Say("the SDK sidecar listens on TCP port %d in the same pod", port)
	}
	for i, port := range s.Ports {
		if (port.Protocol == "TCP" || port.Protocol == "TCPUDP") && taken(port.ContainerPort) {
			clash(port.ContainerPort, s.At.To("ports").Item(i))
		}
	}
	for _, one := range s.Pod.Containers {
		for i, port := range one.Ports {
			if cmp.Or(port.Protocol, corev1.ProtocolTCP) == corev1.ProtocolTCP && taken(port.ContainerPort) {
				clash(port.ContainerPort, one.At.To("ports").Item(i))
			}
		}
	}
}

func splitPorts(c *check.Run, s *check.Server) {
	type inside struct {
		container string
		port      int32
	}
	for i := range check.Repeats(s.Ports, func(port agones.GameServerPort) inside {
		if cmp.Or(port.PortPolicy, agones.Dynamic) != agones.Dynamic {
			return inside{}
		}
		return inside{cmp.Or(port.Container, s.Game()), port.ContainerPort}
	}) {
		c.At(s.PortAt(i, "containerPort")).
			Say("port %d is listed twice, and Agones gives each entry a different host port", s.Ports[i].ContainerPort)
	}
}

func portNames(c *check.Run, s *check.Server) {
	for i := range check.Repeats(s.Ports, func(port agones.GameServerPort) string { return port.Name }) {
		c.At(s.PortAt(i, "name")).Say("two ports are named %q", s.Ports[i].Name)
	}
}

// hostSocket is a port on the node.
type hostSocket struct {
	protocol, ip string
	port         int32
}

func hostPorts(c *check.Run, p *check.Pod) {
	claimed := map[hostSocket]bool{}
	claim := func(s hostSocket, inside int32, at *check.Field) {
		if p.Spec.HostNetwork && s.port == 0 {
			s.port = inside // as the API server fills it in
		}
		if s.port != 0 && claimed[s] {
			c.At(at).Say("the pod claims host port %d/%s twice", s.port, s.protocol)
		}
		claimed[s] = true
	}
	same := func(outside, inside int32, at *check.Field) {
		if p.Spec.HostNetwork && outside != 0 && inside != 0 && outside != inside {
			c.At(at, p.At.To("hostNetwork")).Fix("make them equal, or remove hostNetwork").
				Say("with hostNetwork, hostPort %d must equal containerPort %d", outside, inside)
		}
	}
	for _, one := range p.Containers {
		for i, port := range one.Ports {
			at := one.At.To("ports").Item(i).To("hostPort")
			if !one.Init {
				same(port.HostPort, port.ContainerPort, at)
			}
			claim(hostSocket{cmp.Or(string(port.Protocol), "TCP"), port.HostIP, port.HostPort}, port.ContainerPort, at)
		}
		// The API server compares an init container's ports only with each other.
		if one.Init {
			clear(claimed)
		}
	}
	if p.Server == nil {
		return
	}
	for i, port := range p.Server.Ports {
		protocols := []string{cmp.Or(port.Protocol, agones.DefaultProtocol)}
		if port.Protocol == "TCPUDP" {
			protocols = []string{"TCP", "UDP"}
		}
		switch cmp.Or(port.PortPolicy, agones.Dynamic) {
		case agones.Dynamic:
			if p.Spec.HostNetwork {
				c.At(p.At.To("hostNetwork"), p.Server.PortAt(i, "portPolicy")).
					Fix("use portPolicy: Passthrough, or remove hostNetwork").
					Say("with hostNetwork, host and container ports must be equal, which a Dynamic port's are not")
			}
		case agones.Static:
			same(port.HostPort, port.ContainerPort, p.Server.PortAt(i, "hostPort"))
			for _, protocol := range protocols {
				claim(hostSocket{protocol: protocol, port: port.HostPort}, port.ContainerPort, p.Server.PortAt(i, "hostPort"))
			}
		case agones.None:
			claim(hostSocket{protocol: protocols[0]}, port.ContainerPort, p.Server.PortAt(i, "containerPort"))
		}
	}
}
