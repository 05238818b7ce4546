package check

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

func surroundingRules() []rule {
	return []rule{
		warning("sdk-quota", "No quota in a game namespace counts a resource that the SDK sidecar does not state by default, which would refuse every pod.",
			"add a LimitRange with defaults, or set the sidecar's resources in the Agones chart", on(sidecarQuota)),
		warning("sdk-egress", "No NetworkPolicy cuts a game server off from the API server, which its SDK sidecar must reach.",
			"allow egress to the API server", on(sidecarEgress)),
	}
}

// servers returns the game server pods of the present object's namespace.
func (c *check) servers() []*pod {
	if c.index.podsByLabel == nil {
		c.indexPods()
	}
	var pods []*pod
	for _, o := range c.index.podsByLabel[label{c.self.namespace, roleLabel, roleValue}] {
		pods = append(pods, o.pod)
	}
	return pods
}

func sidecarQuota(c *check, q *corev1.ResourceQuota) {
	if len(c.servers()) == 0 || len(c.namesOf("LimitRange")) > 0 {
		return
	}
	for _, name := range []corev1.ResourceName{"memory", "requests.memory", "limits.memory", "limits.cpu"} {
		if _, counted := q.Spec.Hard[name]; counted {
			c.at(root("spec.hard").key(string(name))).say("the SDK sidecar states no %s by default, so this quota refuses every game server's pod", name)
		}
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
			c.at(root("spec.egress")).say("nothing here lets a game server's SDK sidecar reach the API server, so no server becomes Ready")
			return
		}
	}
}
