package check

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/agones"
)

func serviceRules() []rule {
	return []rule{
		refusal("service", "A Service's ports and settings fit its type, and a named targetPort is one that its pods have.",
			"remove the field, or change the Service's type", on(serviceSettings), on(servicePorts), on(sharedNodePorts),
			on(serviceAnnotations), on(serviceTargets)),
		warning("node-port", "Every node port belongs to one Service, and is within the default range of 30000 to 32767.",
			"choose another port, or leave it out to get a free one", on(nodePortsFree)),
		warning("service-selector",
			"A Service selects some pod. The labels of a Fleet and of its GameServers are not copied to its pods.",
			"select the labels of a pod template", on(serviceSelector)),
	}
}

func serviceTargets(c *check, s *corev1.Service) {
	for i, port := range s.Spec.Ports {
		if port.TargetPort.Type != intstr.String || port.TargetPort.StrVal == "" {
			continue
		}
		if pods := c.selected(s.Spec.Selector); pods.found && !pods.portNames[port.TargetPort.StrVal] {
			c.at(root("spec.ports").item(i).to("targetPort")).
				fix("use the port's number; Agones's ports have no name in the pod").
				say("no selected pod has a container port named %q", port.TargetPort.StrVal)
		}
	}
}

func serviceSelector(c *check, s *corev1.Service) {
	if pods := c.selected(s.Spec.Selector); !pods.known || pods.found {
		return
	}
	for _, key := range sortedKeys(s.Spec.Selector) {
		if key == agones.FleetLabel || c.index.serverLabels[label{c.self.namespace, key, s.Spec.Selector[key]}] {
			c.at(root("spec.selector").key(key)).fix("set the label on the Fleet's pod template").
				say("%s is a label of the Fleet or its GameServers, not of their pods, so the Service has no endpoints", key)
			return
		}
	}
	c.at(root("spec.selector")).say("the selector matches no pod defined here")
}
