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

// NetworkPolicy is a policy of the Set, with its selector parsed.
type NetworkPolicy struct {
	*networkingv1.NetworkPolicy
	Object   *Object
	selector labels.Selector
}

type policyLabel struct{ namespace, key, value string }

// PolicyIndex finds the NetworkPolicies that select a game server's pod.
type PolicyIndex struct {
	// byLabel files each policy under one label that it requires. One that requires none is under its namespace alone.
	byLabel map[policyLabel][]NetworkPolicy
	// unreadable holds the namespaces with a policy that cannot be judged, and that may allow anything.
	unreadable map[string]bool
}

func newPolicyIndex() *PolicyIndex {
	return &PolicyIndex{byLabel: map[policyLabel][]NetworkPolicy{}, unreadable: map[string]bool{}}
}

// isNetworkPolicy is true for the policies of network plugins too, such as a CiliumNetworkPolicy.
func isNetworkPolicy(o *Object) bool { return strings.HasSuffix(o.Kind, "NetworkPolicy") }

// Policies returns those of the whole cluster where they are known, and otherwise those of the Set.
func (c *Run) Policies() *PolicyIndex {
	if c.Set.Elsewhere != nil {
		return c.Set.Elsewhere.policies
	}
	if c.index.policies == nil {
		c.index.policies = newPolicyIndex()
		for o := range c.Objects() {
			if isNetworkPolicy(o) {
				c.index.policies.add(o)
			}
		}
	}
	return c.index.policies
}

func (x *PolicyIndex) add(o *Object) {
	policy, ok := ValueOf[networkingv1.NetworkPolicy](o)
	if !ok {
		x.unreadable[o.CreatedIn] = true
		return
	}
	selector, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector)
	if err != nil {
		x.unreadable[o.CreatedIn] = true
		return
	}
	// The label with the fewest policies so far keeps each list short.
	under := policyLabel{namespace: o.CreatedIn}
	for _, key := range SortedKeys(policy.Spec.PodSelector.MatchLabels) {
		next := policyLabel{o.CreatedIn, key, policy.Spec.PodSelector.MatchLabels[key]}
		if under.key == "" || len(x.byLabel[next]) < len(x.byLabel[under]) {
			under = next
		}
	}
	x.byLabel[under] = append(x.byLabel[under], NetworkPolicy{policy, o, selector})
}

// Isolating returns the policies that limit one direction of traffic for the pod of a game server or a generated Job.
// They are sorted by name.
func (x *PolicyIndex) Isolating(o *Object, direction networkingv1.PolicyType) []NetworkPolicy {
	if len(x.byLabel) == 0 || x.unreadable[o.CreatedIn] {
		return nil
	}
	podLabels := o.PodLabels()
	if podLabels == nil {
		return nil
	}
	found := slices.Clone(x.byLabel[policyLabel{namespace: o.CreatedIn}])
	for key, value := range podLabels {
		found = append(found, x.byLabel[policyLabel{o.CreatedIn, key, value}]...)
	}
	slices.SortFunc(found, func(a, b NetworkPolicy) int { return cmp.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(found, func(policy NetworkPolicy) bool {
		return !policy.limits(direction) || !policy.selector.Matches(podLabels)
	})
}

// PodLabels returns the labels of the pod of a game server, a generated Job or a trial's server. It returns nil for any
// other object, and for a pod that no policy can limit.
func (o *Object) PodLabels() labels.Set {
	if o.IsTrial() && o.Kind == "ConfigMap" {
		var plan manifest.TrialPlan
		plan.PodLabels, _ = labels.ConvertSelectorToLabelsMap(o.Node.Str("data", "podLabels"))
		return labels.Merge(plan.Server(o.Fleet).Spec.Template.Labels, labels.Set{"agones.dev/role": "gameserver"})
	}
	if o.Pod == nil || o.Pod.Spec.HostNetwork ||
		o.Pod.Server == nil && o.Pod.Meta.Labels[manifest.ComponentLabel] != manifest.HookComponent {
		return nil
	}
	return o.Pod.CreatedLabels()
}

// limits applies the default of policyTypes: always Ingress, and Egress too if there are rules for it.
func (p NetworkPolicy) limits(direction networkingv1.PolicyType) bool {
	if len(p.Spec.PolicyTypes) > 0 {
		return slices.Contains(p.Spec.PolicyTypes, direction)
	}
	return direction == networkingv1.PolicyTypeIngress || len(p.Spec.Egress) > 0
}
