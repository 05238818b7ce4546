package refrules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
)

func networkPolicyRules() []check.Rule {
	return []check.Rule{
		check.Warning("sdk-egress",
			"No NetworkPolicy cuts a game server, a trial or a hook off from the API server, which each must reach.",
			"allow egress to the API server", check.On(sidecarEgress)),
		check.Warning("game-ingress", "No NetworkPolicy keeps players from a game server's ports.",
			"allow the port and its protocol in an ingress rule that has no from; a rule's default protocol is TCP",
			check.OnServer(gameIngress)),
	}
}

func sidecarEgress(c *check.Run, _ *networkingv1.NetworkPolicy) {
	cutOff := check.Kept(c, func() cutOffPods { return findCutOff(c) })[c.Self]
	if len(cutOff) == 0 {
		return
	}
	report := c.At(check.Root("spec.egress"))
	generated := slices.DeleteFunc(check.SortedKeys(cutOff), func(value string) bool { return value == "" })
	if len(generated) > 0 {
		report = report.Fix(fmt.Sprintf("allow egress to the API server; select the trial and hook pods by %s in (%s)",
			manifest.ComponentLabel, strings.Join(generated, ", ")))
	}
	if cutOff[""] {
		report.Say("nothing here lets a game server's SDK sidecar reach the API server, so no server becomes Ready")
	} else {
		report.Say("nothing here lets the pods of a trial or a hook reach the API server, so every release fails")
	}
}

// reachesAPIServer reports whether a policy lets traffic out to a port on which API servers usually listen.
func reachesAPIServer(policy check.NetworkPolicy) bool {
	return slices.ContainsFunc(policy.Spec.Egress, func(rule networkingv1.NetworkPolicyEgressRule) bool {
		return slices.ContainsFunc([]int32{443, 6443, 8443, 16443}, func(port int32) bool {
			return opens(rule.Ports, portSpan{corev1.ProtocolTCP, port, port, "https"})
		})
	})
}

// portSpan is the numbers that a port of a pod may have, with its protocol and its name.
type portSpan struct {
	protocol  corev1.Protocol
	low, high int32
	name      string
}

func (s portSpan) String() string {
	if s.low == s.high {
		return fmt.Sprintf("port %d/%s", s.low, s.protocol)
	}
	return fmt.Sprintf("ports %d-%d/%s", s.low, s.high, s.protocol)
}

// opens reports whether a rule's ports cover a span. A rule with no ports covers every one.
func opens(ports []networkingv1.NetworkPolicyPort, span portSpan) bool {
	return len(ports) == 0 || slices.ContainsFunc(ports, func(p networkingv1.NetworkPolicyPort) bool {
		switch {
		case *cmp.Or(p.Protocol, new(corev1.ProtocolTCP)) != span.protocol:
			return false
		case p.Port == nil:
			return true
		case p.Port.Type == intstr.String:
			return p.Port.StrVal == span.name
		}
		return p.Port.IntVal <= span.low && span.high <= *cmp.Or(p.EndPort, &p.Port.IntVal)
	})
}

// spansOf returns what must be open for an Agones port. A policy sees the container's port, and not the node's.
func spansOf(c *check.Run, s *check.Server, port agones.GameServerPort) []portSpan {
	span := portSpan{protocol: corev1.Protocol(cmp.Or(port.Protocol, agones.DefaultProtocol)), low: port.ContainerPort}
	span.high = span.low
	if port.PortPolicy == agones.Passthrough {
		numbers, known := c.Cluster.PortRanges[cmp.Or(port.Range, agones.DefaultPortRange)]
		if !known && check.NamedRange(port) {
			return nil
		}
		span.low = cmp.Or(numbers.MinPort, agones.DefaultMinPort)
		span.high = cmp.Or(numbers.MaxPort, agones.DefaultMaxPort)
	}
	for _, one := range s.Pod.Containers {
		for _, declared := range one.Ports {
			if declared.ContainerPort == port.ContainerPort {
				span.name = declared.Name
			}
		}
	}
	if port.Protocol != "TCPUDP" {
		return []portSpan{span}
	}
	tcp, udp := span, span
	tcp.protocol, udp.protocol = corev1.ProtocolTCP, corev1.ProtocolUDP
	return []portSpan{tcp, udp}
}

func gameIngress(c *check.Run, s *check.Server) {
	isolating := c.Policies().Isolating(c.Self, networkingv1.PolicyTypeIngress)
	if len(isolating) == 0 {
		return
	}
	// Policies add up, so one rule of any of them is enough.
	var rules []networkingv1.NetworkPolicyIngressRule
	for _, policy := range isolating {
		rules = append(rules, policy.Spec.Ingress...)
	}
	firstOnHost, public := -1, false
	for i, port := range s.Ports {
		for _, span := range spansOf(c, s, port) {
			if port.OnHost() && firstOnHost < 0 {
				firstOnHost = i
			}
			open := slices.DeleteFunc(slices.Clone(rules), func(rule networkingv1.NetworkPolicyIngressRule) bool {
				return !opens(rule.Ports, span)
			})
			if len(open) == 0 {
				c.At(s.PortAt(i, "containerPort")).
					Say("the NetworkPolicy %q selects the servers, and no policy lets traffic reach %s", isolating[0].Name, span)
				return
			}
			public = public || slices.ContainsFunc(open, admitsOutsiders)
		}
	}
	if firstOnHost >= 0 && !public {
		c.At(s.PortAt(firstOnHost, "containerPort")).
			Fix("allow the port in an ingress rule that has no from, unless players come through a proxy in the cluster").
			Say("the NetworkPolicy %q selects the servers, and only other pods may reach their ports", isolating[0].Name)
	}
}

func admitsOutsiders(rule networkingv1.NetworkPolicyIngressRule) bool {
	return len(rule.From) == 0 ||
		slices.ContainsFunc(rule.From, func(peer networkingv1.NetworkPolicyPeer) bool { return peer.IPBlock != nil })
}

// cutOffPods holds, for each NetworkPolicy, the values of manifest.ComponentLabel on the pods that it keeps from the
// API server. The value is "" for a fleet's own servers.
type cutOffPods map[*check.Object]map[string]bool

func findCutOff(c *check.Run) cutOffPods {
	cutOff := cutOffPods{}
	for o := range c.Objects() {
		isolating := c.Policies().Isolating(o, networkingv1.PolicyTypeEgress)
		first := slices.IndexFunc(isolating, func(p check.NetworkPolicy) bool { return c.First(p.Object.Identity()) != nil })
		if first < 0 || slices.ContainsFunc(isolating, reachesAPIServer) {
			continue
		}
		blamed := c.First(isolating[first].Object.Identity())
		if cutOff[blamed] == nil {
			cutOff[blamed] = map[string]bool{}
		}
		cutOff[blamed][o.PodLabels()[manifest.ComponentLabel]] = true
	}
	return cutOff
}
