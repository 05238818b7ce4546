package check

import (
	"cmp"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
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
	// cutsOffSDK holds the policies under which some server cannot reach the API server.
	cutsOffSDK map[*object]bool
}

func (c *check) policies() *policyIndex {
	if c.index.policies != nil {
		return c.index.policies
	}
	x := &policyIndex{byLabel: map[label][]networkPolicy{}, unreadable: map[string]bool{}, cutsOffSDK: map[*object]bool{}}
	c.index.policies = x
	for i := range c.index.objects {
		if o := &c.index.objects[i]; strings.HasSuffix(o.Kind, "NetworkPolicy") {
			x.add(o)
		}
	}
	for i := range c.index.objects {
		isolating := x.isolating(&c.index.objects[i], networkingv1.PolicyTypeEgress)
		if len(isolating) > 0 && !slices.ContainsFunc(isolating, reachesAPIServer) {
			x.cutsOffSDK[isolating[0].object] = true
		}
	}
	return x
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

// isolating returns the policies that limit one direction of a game server's traffic, sorted by name.
func (x *policyIndex) isolating(o *object, direction networkingv1.PolicyType) []networkPolicy {
	if len(x.byLabel) == 0 || o.pod == nil || o.pod.server == nil || o.pod.spec.HostNetwork || x.unreadable[o.namespace] {
		return nil
	}
	podLabels := labels.Merge(o.pod.meta.Labels, labels.Set{roleLabel: roleValue})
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
