package kubeschema

import (
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetgen/pkg/gen/internal/tree"
)

func endpointRows(t tables) {
	const protocol, node = "notempty,format=qualified", "notempty,format=subdomain"
	//nolint:staticcheck // The API server still serves Endpoints.
	row[corev1.EndpointSubset](t, nil, someOf("addresses", "notReadyAddresses"), namedWhenSeveral)
	row[corev1.EndpointAddress](t, tags{"ip": "required,format=endpointip", "hostname": "format=label", "nodeName": node})
	row[corev1.EndpointPort](t, tags{"name": "format=label", "port": "required," + portNumber, "appProtocol": protocol})

	row[discoveryv1.EndpointSlice](t,
		tags{"addressType": "required,enum=IPv4|IPv6|FQDN", "endpoints": "max=1000", "ports": "max=20000"},
		sliceAddresses, slicePortNames)
	row[discoveryv1.Endpoint](t,
		tags{"addresses": "required,min=1,max=100", "hostname": "notempty,format=label", "nodeName": node})
	row[discoveryv1.EndpointPort](t, tags{"name": "format=label", "appProtocol": protocol})
	row[discoveryv1.EndpointHints](t, tags{"*": "max=8,unique=name"})
	row[discoveryv1.ForZone](t, tags{"name": "format=labelvalue"})
	row[discoveryv1.ForNode](t, tags{"name": "required,format=subdomain"})
}

func sliceAddresses(n *tree.Node) (string, string) {
	kind := n.Str("addressType")
	fits := func(address string) bool {
		if kind == "FQDN" {
			return len(validation.IsFullyQualifiedDomainName(nil, address)) == 0
		}
		return kind != "IPv4" && kind != "IPv6" || isEndpointIP(address) && ipFamily(address) == kind
	}
	for _, endpoint := range n.Get("endpoints").Children() {
		for _, address := range endpoint.Get("addresses").Children() {
			if !fits(address.Text) {
				return "endpoints." + endpoint.Key + ".addresses." + address.Key,
					address.Describe() + " is not an " + kind + " address that an endpoint can have"
			}
		}
	}
	return "", ""
}

// slicePortNames counts two ports without a name as a repeat too.
func slicePortNames(n *tree.Node) (string, string) {
	seen := map[string]bool{}
	for _, port := range n.Get("ports").Children() {
		if seen[port.Str("name")] {
			return "ports." + port.Key + ".name", "each port needs a name of its own"
		}
		seen[port.Str("name")] = true
	}
	return "", ""
}
