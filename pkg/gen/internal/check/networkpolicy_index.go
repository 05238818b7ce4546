package check

import (
	"cmp"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"fleetgen/pkg/gen/internal/manifest"
)

type networkPolicy struct {
	*networkingv1.NetworkPolicy
	object   *object
	selector labels.Selector
}

// policyIndex finds the NetworkPolicies that select a game server's pod.
type policyIndex struct {
	// byLabel files each policy under one label that it requires. One that requires none is under its namespace alone.
	byLabel map[label][]networkPolicy
	// unreadable holds the namespaces with a policy that cannot be judged, and that may allow anything.
	unreadable map[string]bool
}

func newPolicyIndex() *policyIndex {
	return &policyIndex{byLabel: map[label][]networkPolicy{}, unreadable: map[string]bool{}}
}

// isNetworkPolicy is true for the policies of network plugins too, such as a CiliumNetworkPolicy.
func isNetworkPolicy(o *object) bool { return strings.HasSuffix(o.Kind, "NetworkPolicy") }

// policies returns those of the whole cluster where they are known, and otherwise those of the Set.
func (c *check) policies() *policyIndex {
	if c.set.Elsewhere != nil {
		return c.set.Elsewhere.policies
	}
	if c.index.policies == nil {
		c.index.policies = newPolicyIndex()
		for i := range c.index.objects {
			if o := &c.index.objects[i]; isNetworkPolicy(o) {
				c.index.policies.add(o)
			}
		}
	}
	return c.index.policies
}

// cutOffBy returns the values of manifest.ComponentLabel on the pods that a policy of the Set keeps from the API
// server. The value is "" for a fleet's own servers.
func (c *check) cutOffBy(policy *object) map[string]bool {
	if c.index.cutOff != nil {
		return c.index.cutOff[policy]
	}
	c.index.cutOff = map[*object]map[string]bool{}
	for i := range c.index.objects {
		o := &c.index.objects[i]
		isolating := c.policies().isolating(o, networkingv1.PolicyTypeEgress)
		first := slices.IndexFunc(isolating, func(p networkPolicy) bool { return c.index.first[p.object.id()] != nil })
		if first < 0 || slices.ContainsFunc(isolating, reachesAPIServer) {
			continue
		}
		blamed := c.index.first[isolating[first].object.id()]
		if c.index.cutOff[blamed] == nil {
			c.index.cutOff[blamed] = map[string]bool{}
		}
		c.index.cutOff[blamed][o.pod.meta.Labels[manifest.ComponentLabel]] = true
	}
	return c.index.cutOff[policy]
}

func (x *policyIndex) add(o *object) {
	policy, ok := valueOf[networkingv1.NetworkPolicy](o)
	if !ok {
		x.unreadable[o.namespace] = true
		return
	}
	selector, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector)
	if err != nil {
		x.unreadable[o.namespace] = true
		return
	}
	// The label with the fewest policies so far keeps each list short.
	under := label{namespace: o.namespace}
	for _, key := range sortedKeys(policy.Spec.PodSelector.MatchLabels) {
		next := label{o.namespace, key, policy.Spec.PodSelector.MatchLabels[key]}
		if under.key == "" || len(x.byLabel[next]) < len(x.byLabel[under]) {
			under = next
		}
	}
	x.byLabel[under] = append(x.byLabel[under], networkPolicy{policy, o, selector})
}

// isolating returns the policies that limit one direction of traffic for the pod of a game server or a generated Job.
// They are sorted by name.
func (x *policyIndex) isolating(o *object, direction networkingv1.PolicyType) []networkPolicy {
	if len(x.byLabel) == 0 || o.pod == nil || o.pod.spec.HostNetwork || x.unreadable[o.namespace] {
		return nil
	}
	podLabels := o.pod.createdLabels()
	if o.pod.server == nil && podLabels[manifest.ComponentLabel] != manifest.HookComponent {
		return nil
	}
	found := slices.Clone(x.byLabel[label{namespace: o.namespace}])
	for key, value := range podLabels {
		found = append(found, x.byLabel[label{o.namespace, key, value}]...)
	}
	slices.SortFunc(found, func(a, b networkPolicy) int { return cmp.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(found, func(policy networkPolicy) bool {
		return !policy.limits(direction) || !policy.selector.Matches(podLabels)
	})
}

// limits applies the default of policyTypes: always Ingress, and Egress too if there are rules for it.
func (p networkPolicy) limits(direction networkingv1.PolicyType) bool {
	if len(p.Spec.PolicyTypes) > 0 {
		return slices.Contains(p.Spec.PolicyTypes, direction)
	}
	return direction == networkingv1.PolicyTypeIngress || len(p.Spec.Egress) > 0
}
