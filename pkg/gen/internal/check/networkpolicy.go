package check

import (
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

func networkPolicyRules() []rule {
	return []rule{
		warning("sdk-egress",
			"No NetworkPolicy cuts a game server off from the API server, which its SDK sidecar must reach.",
			"allow egress to the API server", on(sidecarEgress)),
	}
}

func sidecarEgress(c *check, policy *networkingv1.NetworkPolicy) {
	if len(policy.Spec.Egress) > 0 || !slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeEgress) {
		return
	}
	selects := func(policy *networkingv1.NetworkPolicy, p *pod) bool {
		selector, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector)
		return err == nil && selector.Matches(labels.Merge(p.meta.Labels, labels.Set{roleLabel: roleValue}))
	}
	for _, p := range c.servers() {
		// Policies add up, so any other may let it out.
		letsOut := func(name string) bool {
			o, _ := c.find(networkingv1.GroupName, "NetworkPolicy", name)
			other, ok := valueOf[networkingv1.NetworkPolicy](o)
			return !ok || len(other.Spec.Egress) > 0 && selects(other, p)
		}
		if selects(policy, p) && !slices.ContainsFunc(c.namesOf("NetworkPolicy"), letsOut) {
			c.at(root("spec.egress")).
				say("nothing here lets a game server's SDK sidecar reach the API server, so no server becomes Ready")
			return
		}
	}
}
