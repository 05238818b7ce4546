package check

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
)

func portRules() []rule {
	return []rule{
		refusal("port-policy", "Every Agones port has the numbers that its policy needs, and no others.",
			"set the number, or choose another portPolicy", onServer(portPolicies)),
		refusal("port-container", "Every Agones port is on a container that keeps running.",
			"name a container, or an init container with restartPolicy: Always", onServer(portContainers)),
		refusal("port-range", "Every port range is defined on the cluster, since a port from any other is advertised as 0. "+
			"It is a warning where the cluster's ranges are not given.",
			"use a range from the Agones chart's gameservers.additionalPortRanges, and list it in the cluster's port ranges",
			onServer(portRanges)),
		refusal("host-port", "No host port is claimed twice, and with hostNetwork each equals its container's port.",
			"choose another port", onPod(hostPorts)),
		policy("sdk-port",
			"The game leaves the SDK sidecar's TCP ports free: 8080, 9357 and 9358. It is a warning for plain files.",
			"listen on another port", onServer(sdkPortsFree)),
		warning("port-name-repeated", "No two Agones ports have one name, by which clients look them up.",
			"rename one of them", onServer(portNames)),
	}
}

func (s *server) portAt(i int, name string) *field { return s.at.to("ports").item(i).to(name) }

func namedRange(port agones.GameServerPort) bool {
	return port.Range != "" && port.Range != agones.DefaultPortRange
}

// agonesPicksNumber reports whether Agones picks the port's number on the host.
func agonesPicksNumber(port agones.GameServerPort) bool {
	return port.PortPolicy == "" || port.PortPolicy == agones.Dynamic || port.PortPolicy == agones.Passthrough
}

func portPolicies(c *check, s *server) {
	for i, port := range s.Ports {
		policy := cmp.Or(port.PortPolicy, agones.DefaultPortPolicy)
		at := func(name string) report { return c.at(s.portAt(i, name), s.portAt(i, "portPolicy")) }
		switch {
		case policy == agones.Passthrough && port.ContainerPort != 0:
			at("containerPort").fix("remove it, or use portPolicy: Dynamic").
				say("a Passthrough port cannot have a containerPort, since Agones picks it")
		case policy != agones.Passthrough && port.ContainerPort == 0:
			at("containerPort").say("a %s port needs a containerPort", policy)
		}
		switch {
		case agonesPicksNumber(port) && port.HostPort != 0:
			at("hostPort").fix("remove it, or use portPolicy: Static").
				say("a %s port cannot have a hostPort, since Agones picks it", policy)
		case policy == agones.Static && port.HostPort == 0:
			at("hostPort").say("a Static port needs a hostPort, or players are sent to port 0")
		case policy == agones.None && port.Protocol == "TCPUDP":
			at("protocol").fix("list the port twice, as TCP and as UDP").
				say("Agones does not split TCPUDP for the policy None, so the pod is refused")
		}
	}
}

func portContainers(c *check, s *server) {
	for i, port := range s.Ports {
		if port.Container == "" {
			continue
		}
		if owner, ok := s.pod.container(port.Container); !ok {
			c.at(s.portAt(i, "container")).fix(diag.Suggest(port.Container, s.pod.names(container.keepsRunning))).
				say("the pod has no container %q", port.Container)
		} else if !owner.keepsRunning() {
			c.at(s.portAt(i, "container")).say("the init container %q ends before the game starts", port.Container)
		}
	}
}

func portRanges(c *check, s *server) {
	for i, port := range s.Ports {
		if _, defined := c.cluster.PortRanges[port.Range]; defined || !agonesPicksNumber(port) || !namedRange(port) {
			continue
		}
		report := c.at(s.portAt(i, "range"))
		if c.cluster.PortRanges == nil {
			report.errorIf(false).say("unless the cluster defines the port range %q, players are sent to port 0", port.Range)
		} else {
			report.fix(diag.DidYouMean(port.Range, sortedKeys(c.cluster.PortRanges))).
				say("the cluster has no port range %q, so players would be sent to port 0", port.Range)
		}
	}
}

func sdkPortsFree(c *check, s *server) {
	grpc, http := s.sdkPorts()
	taken := func(port int32) bool { return port == sdkHealthPort || port == grpc || port == http }
	clash := func(port int32, at *field) {
		c.at(at.to("containerPort"), at.to("protocol")).errorIf(c.set.Generated).
			say("the SDK sidecar listens on TCP port %d in the same pod", port)
	}
	for i, port := range s.Ports {
		if (port.Protocol == "TCP" || port.Protocol == "TCPUDP") && taken(port.ContainerPort) {
			clash(port.ContainerPort, s.at.to("ports").item(i))
		}
	}
	for _, one := range s.pod.containers {
		for i, port := range one.Ports {
			if cmp.Or(port.Protocol, corev1.ProtocolTCP) == corev1.ProtocolTCP && taken(port.ContainerPort) {
				clash(port.ContainerPort, one.at.to("ports").item(i))
			}
		}
	}
}

func portNames(c *check, s *server) {
	for i := range repeats(s.Ports, func(port agones.GameServerPort) string { return port.Name }) {
		c.at(s.portAt(i, "name")).say("two ports are named %q", s.Ports[i].Name)
	}
}
