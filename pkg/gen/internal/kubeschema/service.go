package kubeschema

import (
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/tree"
)

// serviceRows leaves what depends on a Service's type to package check.
func serviceRows(t tables) {
	row[corev1.Service](t, tags{"spec": required})
	row[corev1.ServiceSpec](t, tags{
		"selector": "format=labels", "ports": "unique=name", "externalIPs": "format=endpointip", "clusterIPs": "max=2",
		"ipFamilies": "unique", "loadBalancerSourceRanges": "format=paddedcidr",
		"loadBalancerClass":   "notempty,format=qualified",
		"trafficDistribution": "notempty,enum=PreferClose|PreferSameZone|PreferSameNode",
		"healthCheckNodePort": "min=0,max=65535",
	}, clusterIPs, affinityTimeout)
	row[corev1.ServicePort](t, tags{
		"name": "format=label", "port": "required," + portNumber, "targetPort": "format=targetport",
		"nodePort": "min=0,max=65535", "appProtocol": "notempty,format=qualified",
	})

	enum[corev1.ServiceType](t, "ClusterIP|NodePort|LoadBalancer|ExternalName")
	enum[corev1.ServiceAffinity](t, "None|ClientIP")
	enum[corev1.ServiceExternalTrafficPolicy](t, "Cluster|Local")
	enum[corev1.ServiceInternalTrafficPolicy](t, "Cluster|Local")
	enum[corev1.IPFamily](t, "IPv4|IPv6")
	enum[corev1.IPFamilyPolicy](t, "SingleStack|PreferDualStack|RequireDualStack")
}

// affinityTimeout looks only at a Service with ClientIP affinity. The API server drops the setting from any other.
func affinityTimeout(n *tree.Node) (string, string) {
	timeout, isSet := n.Get("sessionAffinityConfig").Get("clientIP").Get("timeoutSeconds").Quantity()
	if seconds := timeout.Value(); isSet && n.Str("sessionAffinity") == "ClientIP" && (seconds < 1 || seconds > 86400) {
		return "sessionAffinityConfig", "clientIP.timeoutSeconds must be from 1 to 86400"
	}
	return "", ""
}

func clusterIPs(n *tree.Node) (string, string) {
	addresses, families := texts(n.Get("clusterIPs")), texts(n.Get("ipFamilies"))
	if len(addresses) == 0 && has(n, "clusterIP") {
		addresses = []string{n.Str("clusterIP")}
	}
	// A headless Service without a selector is dual-stack unless it says otherwise. Any other is single-stack.
	dualByDefault := n.Str("clusterIP") == corev1.ClusterIPNone && len(n.Get("selector").Children()) == 0
	singleStack := n.Str("ipFamilyPolicy") == "SingleStack" || !has(n, "ipFamilyPolicy") && !dualByDefault
	switch {
	case len(addresses) > 0 && (addresses[0] != n.Str("clusterIP") || addresses[0] == ""):
		return "clusterIPs", "the first of clusterIPs must be given as clusterIP too"
	case max(len(addresses), len(families)) > 1 && singleStack:
		return "ipFamilyPolicy", "two IP families need ipFamilyPolicy PreferDualStack or RequireDualStack"
	case len(addresses) > 1 &&
		(!isIP(addresses[0]) || !isIP(addresses[1]) || ipFamily(addresses[0]) == ipFamily(addresses[1])):
		return "clusterIPs", "two clusterIPs must be an IPv4 address and an IPv6 address"
	}
	for i, address := range addresses[:min(len(addresses), len(families))] {
		if isIP(address) && ipFamily(address) != families[i] {
			return "ipFamilies", address + " is not an " + families[i] + " address"
		}
	}
	return "", ""
}
