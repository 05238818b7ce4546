package check

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

func (one container) eachProbe(visit func(name string, probe *corev1.Probe)) {
	names := [...]string{"livenessProbe", "readinessProbe", "startupProbe"}
	for i, probe := range [...]*corev1.Probe{one.LivenessProbe, one.ReadinessProbe, one.StartupProbe} {
		if probe != nil {
			visit(names[i], probe)
		}
	}
}

func probes(c *check, _ *pod, one container) {
	one.eachProbe(func(name string, probe *corev1.Probe) {
		switch readiness := name == "readinessProbe"; {
		case !one.keepsRunning():
			c.at(one.at.to(name)).say("an init container has no probes, unless its restartPolicy is Always")
		case !readiness && probe.SuccessThreshold > 1:
			c.at(one.at.to(name).to("successThreshold")).say("the successThreshold of a %s must be 1", name)
		case readiness && probe.TerminationGracePeriodSeconds != nil:
			c.at(one.at.to(name).to("terminationGracePeriodSeconds")).
				say("a readinessProbe ends nothing, so it has no grace period")
		}
	})
}

func (one container) hasPort(name string) bool {
	return slices.ContainsFunc(one.Ports, func(port corev1.ContainerPort) bool { return port.Name == name })
}

func probePorts(c *check, _ *pod, one container) {
	one.eachProbe(func(name string, probe *corev1.Probe) {
		var port intstr.IntOrString
		handler := "httpGet.port"
		if probe.HTTPGet != nil {
			port = probe.HTTPGet.Port
		} else if probe.TCPSocket != nil {
			port, handler = probe.TCPSocket.Port, "tcpSocket.port"
		}
		if port.Type == intstr.String && !one.hasPort(port.StrVal) {
			c.at(one.at.to(name).to(handler)).say("the container has no port named %q, so the probe can never pass", port.StrVal)
		}
	})
}
