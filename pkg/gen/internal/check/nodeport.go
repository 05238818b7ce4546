package check

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// sharedNodePorts allows a node port twice only for one port over two protocols.
func sharedNodePorts(c *check, s *corev1.Service) {
	for i, port := range s.Spec.Ports {
		other := func(earlier corev1.ServicePort) bool {
			return earlier.NodePort == port.NodePort && earlier.Port != port.Port
		}
		if port.NodePort != 0 &&
			(port.NodePort == s.Spec.HealthCheckNodePort || slices.ContainsFunc(s.Spec.Ports[:i], other)) &&
			s.Spec.Type != corev1.ServiceTypeExternalName {
			c.at(root("spec.ports").item(i).to("nodePort")).fix("choose another").
				say("the Service uses node port %d for something else too", port.NodePort)
		}
	}
}

func nodePortsFree(c *check, s *corev1.Service) {
	check := func(port int32, at *field) {
		if port == 0 {
			return
		}
		if c.index.nodePorts == nil {
			c.index.nodePorts = map[int32]*object{}
		}
		first := cmp.Or(c.index.nodePorts[port], c.self)
		c.index.nodePorts[port] = first
		if port < 30000 || port > 32767 {
			c.at(at).say("the API server refuses node port %d, unless the cluster has another range than 30000 to 32767", port)
		} else if first.id() != c.self.id() {
			c.at(at).say("%s has node port %d too, so one cluster cannot have both", first, port)
		}
	}
	for i, port := range s.Spec.Ports {
		check(port.NodePort, root("spec.ports").item(i).to("nodePort"))
	}
	check(s.Spec.HealthCheckNodePort, root("spec.healthCheckNodePort"))
}
