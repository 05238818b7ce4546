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
	// cutsOff holds the policies under which some pod cannot reach the API server. For each, it has the values of those
	// pods' manifest.ComponentLabel, which is "" on a fleet's own servers.
	cutsOff map[*object]map[string]bool
}

func (c *check) policies() *policyIndex {
	if c.index.policies != nil {
		return c.index.policies
	}
	x := &policyIndex{
		byLabel: map[label][]networkPolicy{}, unreadable: map[string]bool{}, cutsOff: map[*object]map[string]bool{},
	}
	c.index.policies = x
	for i := range c.index.objects {
		if o := &c.index.objects[i]; strings.HasSuffix(o.Kind, "NetworkPolicy") {
			x.add(o)
		}
	}
	for i := range c.index.objects {
		o := &c.index.objects[i]
		isolating := x.isolating(o, networkingv1.PolicyTypeEgress)
		if len(isolating) == 0 || slices.ContainsFunc(isolating, reachesAPIServer) {
			continue
		}
		policy := isolating[0].object
		if x.cutsOff[policy] == nil {
			x.cutsOff[policy] = map[string]bool{}
		}
		x.cutsOff[policy][o.pod.meta.Labels[manifest.ComponentLabel]] = true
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

// isolating returns the policies that limit one direction of traffic for the pod of a game server or a generated Job.
// They are sorted by name.
func (x *policyIndex) isolating(o *object, direction networkingv1.PolicyType) []networkPolicy {
	if len(x.byLabel) == 0 || o.pod == nil || o.pod.spec.HostNetwork || x.unreadable[o.namespace] {
		return nil
	}
	podLabels := labels.Set(o.pod.meta.Labels)
	if o.pod.server != nil {
		podLabels = labels.Merge(podLabels, labels.Set{roleLabel: roleValue})
	} else if podLabels[manifest.ComponentLabel] != manifest.HookComponent {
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
