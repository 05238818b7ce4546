package check

import (
	"cmp"

	"fleetgen/pkg/gen/internal/agones"
)

// hostSocket is a port on the node.
type hostSocket struct {
	protocol, ip string
	port         int32
}

func hostPorts(c *check, p *pod) {
	var claimed map[hostSocket]bool
	claim := func(s hostSocket, inside int32, at *field) {
		if p.spec.HostNetwork && s.port == 0 {
			s.port = inside // as the API server fills it in
		}
		switch {
		case s.port == 0:
			return
		case claimed[s]:
			c.at(at).say("the pod claims host port %d/%s twice", s.port, s.protocol)
		case claimed == nil:
			claimed = map[hostSocket]bool{}
		}
		claimed[s] = true
	}
	same := func(outside, inside int32, at *field) {
		if p.spec.HostNetwork && outside != 0 && inside != 0 && outside != inside {
			c.at(at, p.at.to("hostNetwork")).fix("make them equal, or remove hostNetwork").
				say("with hostNetwork, hostPort %d must equal containerPort %d", outside, inside)
		}
	}
	for _, one := range p.containers {
		for i, port := range one.Ports {
			at := one.at.to("ports").item(i).to("hostPort")
			if !one.init {
				same(port.HostPort, port.ContainerPort, at)
			}
			claim(hostSocket{cmp.Or(string(port.Protocol), "TCP"), port.HostIP, port.HostPort}, port.ContainerPort, at)
		}
		// The API server compares an init container's ports only with each other.
		if one.init {
			clear(claimed)
		}
	}
	if p.server == nil {
		return
	}
	for i, port := range p.server.Ports {
		protocols := []string{cmp.Or(port.Protocol, agones.DefaultProtocol)}
		if port.Protocol == "TCPUDP" {
			protocols = []string{"TCP", "UDP"}
		}
		switch cmp.Or(port.PortPolicy, agones.Dynamic) {
		case agones.Dynamic:
			if p.spec.HostNetwork {
				c.at(p.at.to("hostNetwork"), p.server.portAt(i, "portPolicy")).
					fix("use portPolicy: Passthrough, or remove hostNetwork").
					say("with hostNetwork, host and container ports must be equal, which a Dynamic port's are not")
			}
		case agones.Static:
			same(port.HostPort, port.ContainerPort, p.server.portAt(i, "hostPort"))
			for _, protocol := range protocols {
				claim(hostSocket{protocol: protocol, port: port.HostPort}, port.ContainerPort, p.server.portAt(i, "hostPort"))
			}
		case agones.None:
			claim(hostSocket{protocol: protocols[0]}, port.ContainerPort, p.server.portAt(i, "containerPort"))
		}
	}
}
