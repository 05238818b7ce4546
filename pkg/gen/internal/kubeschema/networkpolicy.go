package kubeschema

import (
	"net/netip"

	networkingv1 "k8s.io/api/networking/v1"

	"fleetgen/pkg/gen/internal/tree"
)

func networkPolicyRows(t tables) {
	row[networkingv1.NetworkPolicySpec](t, tags{"policyTypes": "max=2"})
	row[networkingv1.NetworkPolicyPort](t, tags{"port": "notempty,format=port", "endPort": portNumber},
		needs("endPort", "port"), portSpan)
	row[networkingv1.NetworkPolicyPeer](t, nil, someOf("podSelector", "namespaceSelector", "ipBlock"),
		exclusive("podSelector", "ipBlock"), exclusive("namespaceSelector", "ipBlock"))
	row[networkingv1.IPBlock](t, tags{"cidr": "required,format=cidr", "except": "format=cidr"}, exceptions)
	enum[networkingv1.PolicyType](t, "Ingress|Egress")
}

func portSpan(n *tree.Node) (string, string) {
	if n.Has("endPort") && n.Has("port") && (n.Get("port").Kind != tree.Int || number(n, "endPort") < number(n, "port")) {
		return "endPort", "endPort needs a port that is a number, and no higher than it"
	}
	return "", ""
}

func exceptions(n *tree.Node) (string, string) {
	whole, err := netip.ParsePrefix(n.Str("cidr"))
	if err != nil {
		return "", ""
	}
	for _, item := range n.Get("except").Children() {
		if part, err := netip.ParsePrefix(item.Text); err == nil &&
			(!whole.Contains(part.Addr()) || part.Bits() <= whole.Bits()) {
			return "except." + item.Key, item.Text + " is not a smaller range inside " + n.Str("cidr")
		}
	}
	return "", ""
}
