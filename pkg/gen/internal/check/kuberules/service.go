package kuberules

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
)

func serviceRules() []check.Rule {
	return []check.Rule{
		check.Refusal("service",
			"A Service's ports and settings fit its type, and a named targetPort is one that its pods have.",
			"remove the field, or change the Service's type", check.On(serviceSettings), check.On(servicePorts),
			check.On(sharedNodePorts), check.On(serviceAnnotations), check.On(serviceTargets)),
		check.Warning("node-port",
			"Every node port belongs to one Service, and is within the default range of 30000 to 32767.",
			"choose another port, or leave it out to get a free one", check.On(nodePortsFree)),
		check.Warning("service-selector",
			"A Service selects some pod. The labels of a Fleet and of its GameServers are not copied to its pods.",
			"select the labels of a pod template", check.On(serviceSelector)),
	}
}

func serviceTargets(c *check.Run, s *corev1.Service) {
	for i, port := range s.Spec.Ports {
		if port.TargetPort.Type != intstr.String || port.TargetPort.StrVal == "" {
			continue
		}
		if pods := selected(c, s.Spec.Selector); pods.found && !pods.portNames[port.TargetPort.StrVal] {
			c.At(check.Root("spec.ports").Item(i).To("targetPort")).
				Fix("use the port's number; Agones's ports have no name in the pod").
				Say("no selected pod has a container port named %q", port.TargetPort.StrVal)
		}
	}
}

func serviceSelector(c *check.Run, s *corev1.Service) {
	if pods := selected(c, s.Spec.Selector); !pods.known || pods.found {
		return
	}
	for _, key := range check.SortedKeys(s.Spec.Selector) {
		if key == agones.FleetLabel || pods(c).serverLabels[label{c.Self.CreatedIn, key, s.Spec.Selector[key]}] {
			c.At(check.Root("spec.selector").Key(key)).Fix("set the label on the Fleet's pod template").
				Say("%s is a label of the Fleet or its GameServers, not of their pods, so the Service has no endpoints", key)
			return
		}
	}
	c.At(check.Root("spec.selector")).Say("the selector matches no pod defined here")
}

// serviceSettings tests the fields that belong to some types of Service only.
func serviceSettings(c *check.Run, s *corev1.Service) {
	spec := &s.Spec
	kind, headless := cmp.Or(spec.Type, corev1.ServiceTypeClusterIP), spec.ClusterIP == corev1.ClusterIPNone
	balanced, alias := kind == corev1.ServiceTypeLoadBalancer, kind == corev1.ServiceTypeExternalName
	external := balanced || kind == corev1.ServiceTypeNodePort
	notForType := func(wrong bool, name string) {
		if wrong {
			c.At(check.Root("spec").To(name), check.Root("spec.type")).Say("a Service of type %s cannot have %s", kind, name)
		}
	}
	switch {
	case alias && spec.ExternalName == "":
		c.At(check.Root("spec.externalName")).Fix("add it").Say("externalName is required")
	case alias:
		c.RequireFormat("cname", spec.ExternalName, check.Root("spec.externalName"))
	case !headless && len(spec.Ports) == 0:
		c.At(check.Root("spec.ports")).Fix("add one, or set clusterIP: None").Say("a Service needs at least one port")
	case external && headless:
		c.At(check.Root("spec.clusterIP"), check.Root("spec.type")).
			Say("a Service of type %s cannot have clusterIP None", kind)
	case spec.ClusterIP != "" && !headless:
		c.RequireFormat("ip", spec.ClusterIP, check.Root("spec.clusterIP"))
	}
	notForType(alias && spec.ClusterIP != "", "clusterIP")
	notForType(alias && len(spec.IPFamilies) > 0, "ipFamilies")
	notForType(alias && spec.IPFamilyPolicy != nil, "ipFamilyPolicy")
	notForType(spec.ExternalTrafficPolicy != "" && !external && (alias || len(spec.ExternalIPs) == 0),
		"externalTrafficPolicy")
	notForType(!balanced && spec.LoadBalancerClass != nil, "loadBalancerClass")
	notForType(!balanced && len(spec.LoadBalancerSourceRanges) > 0, "loadBalancerSourceRanges")
	notForType(!balanced && spec.AllocateLoadBalancerNodePorts != nil, "allocateLoadBalancerNodePorts")
	if d := spec.TrafficDistribution; d != nil && *d != "PreferClose" && c.Cluster.KubernetesMinor < 34 {
		c.At(check.Root("spec.trafficDistribution")).Fix("use PreferClose").Say("%s needs Kubernetes 1.34", *d)
	}
	if spec.HealthCheckNodePort != 0 &&
		(!balanced || spec.ExternalTrafficPolicy != corev1.ServiceExternalTrafficPolicyLocal) {
		c.At(check.Root("spec.healthCheckNodePort")).
			Say("healthCheckNodePort needs type LoadBalancer and externalTrafficPolicy Local")
	}
}

func servicePorts(c *check.Run, s *corev1.Service) {
	ports, at := s.Spec.Ports, check.Root("spec.ports")
	for i, port := range ports {
		if port.NodePort != 0 && cmp.Or(s.Spec.Type, corev1.ServiceTypeClusterIP) == corev1.ServiceTypeClusterIP {
			c.At(at.Item(i).To("nodePort"), check.Root("spec.type")).Say("a Service of type ClusterIP cannot have a nodePort")
		}
		if port.Name == "" && len(ports) > 1 {
			c.At(at.Item(i).To("name")).Fix("name it").Say("each port of a Service with several needs a name")
		}
	}
	type socket struct {
		protocol corev1.Protocol
		port     int32
	}
	once := func(name string, number func(corev1.ServicePort) int32) {
		for i := range check.Repeats(ports,
			func(p corev1.ServicePort) socket { return socket{cmp.Or(p.Protocol, corev1.ProtocolTCP), number(p)} }) {
			if number(ports[i]) != 0 {
				c.At(at.Item(i).To(name)).Fix("change or remove one of them").Say("%s %d is listed twice", name, number(ports[i]))
			}
		}
	}
	once("port", func(p corev1.ServicePort) int32 { return p.Port })
	once("nodePort", func(p corev1.ServicePort) int32 { return p.NodePort })
}

func serviceAnnotations(c *check.Run, s *corev1.Service) {
	at := check.Root("metadata.annotations")
	mode, hasMode := s.Annotations[corev1.AnnotationTopologyMode]
	if hints, ok := s.Annotations[corev1.DeprecatedAnnotationTopologyAwareHints]; ok && hasMode && hints != mode {
		c.At(at.Key(corev1.DeprecatedAnnotationTopologyAwareHints)).Fix("remove it").
			Say("this annotation differs from %s", corev1.AnnotationTopologyMode)
	}
	ranges, ok := s.Annotations[corev1.AnnotationLoadBalancerSourceRangesKey]
	if !ok || len(s.Spec.LoadBalancerSourceRanges) > 0 {
		return
	}
	at = at.Key(corev1.AnnotationLoadBalancerSourceRangesKey)
	if s.Spec.Type != corev1.ServiceTypeLoadBalancer {
		c.At(at, check.Root("spec.type")).Say("only a Service of type LoadBalancer can have this annotation")
	} else if strings.TrimSpace(ranges) != "" {
		for text := range strings.SplitSeq(ranges, ",") {
			c.RequireFormat("paddedcidr", text, at)
		}
	}
}

// sharedNodePorts allows a node port twice only for one port over two protocols.
func sharedNodePorts(c *check.Run, s *corev1.Service) {
	for i, port := range s.Spec.Ports {
		other := func(earlier corev1.ServicePort) bool {
			return earlier.NodePort == port.NodePort && earlier.Port != port.Port
		}
		if port.NodePort != 0 &&
			(port.NodePort == s.Spec.HealthCheckNodePort || slices.ContainsFunc(s.Spec.Ports[:i], other)) &&
			s.Spec.Type != corev1.ServiceTypeExternalName {
			c.At(check.Root("spec.ports").Item(i).To("nodePort")).Fix("choose another").
				Say("the Service uses node port %d for something else too", port.NodePort)
		}
	}
}

func nodePortsFree(c *check.Run, s *corev1.Service) {
	claim := func(port int32, at *check.Field) {
		if port == 0 {
			return
		}
		owners := check.Kept(c, func() nodePortOwners { return nodePortOwners{} })
		first := cmp.Or(owners[port], c.Self)
		owners[port] = first
		if port < 30000 || port > 32767 {
			c.At(at).Say("the API server refuses node port %d, unless the cluster has another range than 30000 to 32767", port)
		} else if first.Identity() != c.Self.Identity() {
			c.At(at).Say("%s has node port %d too, so one cluster cannot have both", first, port)
		}
	}
	for i, port := range s.Spec.Ports {
		claim(port.NodePort, check.Root("spec.ports").Item(i).To("nodePort"))
	}
	claim(s.Spec.HealthCheckNodePort, check.Root("spec.healthCheckNodePort"))
}

// nodePortOwners holds the first Service that asks for each node port.
type nodePortOwners map[int32]*check.Object
