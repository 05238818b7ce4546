package check

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// serviceSettings tests the fields that belong to some types of Service only.
func serviceSettings(c *check, s *corev1.Service) {
	spec := &s.Spec
	kind, headless := cmp.Or(spec.Type, corev1.ServiceTypeClusterIP), spec.ClusterIP == corev1.ClusterIPNone
	balanced, alias := kind == corev1.ServiceTypeLoadBalancer, kind == corev1.ServiceTypeExternalName
	external := balanced || kind == corev1.ServiceTypeNodePort
	notForType := func(wrong bool, name string) {
		if wrong {
			c.at(root("spec").to(name), root("spec.type")).say("a Service of type %s cannot have %s", kind, name)
		}
	}
	switch {
	case alias && spec.ExternalName == "":
		c.at(root("spec.externalName")).fix("add it").say("externalName is required")
	case alias:
		c.requireFormat("cname", spec.ExternalName, root("spec.externalName"))
	case !headless && len(spec.Ports) == 0:
		c.at(root("spec.ports")).fix("add one, or set clusterIP: None").say("a Service needs at least one port")
	case external && headless:
		c.at(root("spec.clusterIP"), root("spec.type")).say("a Service of type %s cannot have clusterIP None", kind)
	case spec.ClusterIP != "" && !headless:
		c.requireFormat("ip", spec.ClusterIP, root("spec.clusterIP"))
	}
	notForType(alias && spec.ClusterIP != "", "clusterIP")
	notForType(alias && len(spec.IPFamilies) > 0, "ipFamilies")
	notForType(alias && spec.IPFamilyPolicy != nil, "ipFamilyPolicy")
	notForType(spec.ExternalTrafficPolicy != "" && !external && (alias || len(spec.ExternalIPs) == 0),
		"externalTrafficPolicy")
	notForType(!balanced && spec.LoadBalancerClass != nil, "loadBalancerClass")
	notForType(!balanced && len(spec.LoadBalancerSourceRanges) > 0, "loadBalancerSourceRanges")
	notForType(!balanced && spec.AllocateLoadBalancerNodePorts != nil, "allocateLoadBalancerNodePorts")
	if d := spec.TrafficDistribution; d != nil && *d != "PreferClose" && c.cluster.kubernetes < 34 {
		c.at(root("spec.trafficDistribution")).fix("use PreferClose").say("%s needs Kubernetes 1.34", *d)
	}
	if spec.HealthCheckNodePort != 0 &&
		(!balanced || spec.ExternalTrafficPolicy != corev1.ServiceExternalTrafficPolicyLocal) {
		c.at(root("spec.healthCheckNodePort")).
			say("healthCheckNodePort needs type LoadBalancer and externalTrafficPolicy Local")
	}
}

func servicePorts(c *check, s *corev1.Service) {
	ports, at := s.Spec.Ports, root("spec.ports")
	for i, port := range ports {
		if port.NodePort != 0 && cmp.Or(s.Spec.Type, corev1.ServiceTypeClusterIP) == corev1.ServiceTypeClusterIP {
			c.at(at.item(i).to("nodePort"), root("spec.type")).say("a Service of type ClusterIP cannot have a nodePort")
		}
		if port.Name == "" && len(ports) > 1 {
			c.at(at.item(i).to("name")).fix("name it").say("each port of a Service with several needs a name")
		}
	}
	type socket struct {
		protocol corev1.Protocol
		port     int32
	}
	once := func(name string, number func(corev1.ServicePort) int32) {
		for i := range repeats(ports,
			func(p corev1.ServicePort) socket { return socket{cmp.Or(p.Protocol, corev1.ProtocolTCP), number(p)} }) {
			if number(ports[i]) != 0 {
				c.at(at.item(i).to(name)).fix("change or remove one of them").say("%s %d is listed twice", name, number(ports[i]))
			}
		}
	}
	once("port", func(p corev1.ServicePort) int32 { return p.Port })
	once("nodePort", func(p corev1.ServicePort) int32 { return p.NodePort })
}

func serviceAnnotations(c *check, s *corev1.Service) {
	at := root("metadata.annotations")
	mode, hasMode := s.Annotations[corev1.AnnotationTopologyMode]
	if hints, ok := s.Annotations[corev1.DeprecatedAnnotationTopologyAwareHints]; ok && hasMode && hints != mode {
		c.at(at.key(corev1.DeprecatedAnnotationTopologyAwareHints)).fix("remove it").
			say("this annotation differs from %s", corev1.AnnotationTopologyMode)
	}
	ranges, ok := s.Annotations[corev1.AnnotationLoadBalancerSourceRangesKey]
	if !ok || len(s.Spec.LoadBalancerSourceRanges) > 0 {
		return
	}
	at = at.key(corev1.AnnotationLoadBalancerSourceRangesKey)
	if s.Spec.Type != corev1.ServiceTypeLoadBalancer {
		c.at(at, root("spec.type")).say("only a Service of type LoadBalancer can have this annotation")
	} else if strings.TrimSpace(ranges) != "" {
		for text := range strings.SplitSeq(ranges, ",") {
			c.requireFormat("paddedcidr", text, at)
		}
	}
}
